import { capitalized, figure, outOf, percent, plural, type Scorecard, type ScoreLine } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { COHORT_FILTERS, FilterForm } from "../across/filter-form.tsx";
import { Screen, Section, Table } from "../across/screen.tsx";
import { useAcross } from "../api/across.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { useFilters } from "../url/filters.ts";
import { sentenceCase } from "../words/format.ts";

export function ScorecardPage(): ReactNode {
  const filters = useFilters("/scorecard", COHORT_FILTERS);
  const query = useAcross("scorecard", filters.values);
  return (
    <Screen title="Scorecard">
      <FilterForm filters={filters} fields={COHORT_FILTERS} />
      <Loaded query={query} what="the scorecard">
        {({ agents }) =>
          agents.length > 0 ? (
            agents.map((card) => <AgentCard key={JSON.stringify([card.service, card.agent])} card={card} />)
          ) : (
            <Empty title="No run matches">
              Widen the filters, or <Link href="/runs">add runs</Link>.
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function AgentCard({ card }: { card: Scorecard["agents"][number] }): ReactNode {
  const { service, agent, runs, rates, capabilities } = card;
  const { steps } = card.timeToRecover;
  const uncounted = [...rates, ...capabilities].filter(({ value }) => value === null);
  const recovery =
    steps.value === null
      ? ""
      : ` Recovery took a mean of ${figure(steps.value)} steps, over ${plural(steps.denominator, "error")}.`;
  return (
    <Section
      title={[service, agent].filter(Boolean).join(" · ") || "Runs that name no agent"}
      note={`${plural(runs, "run")}.${recovery}`}
    >
      <div className="screen-columns">
        <Lines heading="Rate" lines={rates} />
        <Lines heading="Capability" lines={capabilities} />
      </div>
      {uncounted.length > 0 && (
        <details className="muted">
          <summary>Nothing to count for {plural(uncounted.length, "other measure")}</summary>
          Most need declared events or a policy: {uncounted.map(({ name }) => name.replaceAll("-", " ")).join(", ")}.
        </details>
      )}
    </Section>
  );
}

function Lines({ heading, lines }: { heading: string; lines: ScoreLine[] }): ReactNode {
  if (lines.every(({ value }) => value === null)) return null;
  return (
    <div>
      <Table columns={[heading, "#Count", "#Share"]}>
        {lines.map(
          (line) =>
            line.value !== null && (
              <tr key={line.name}>
                <th scope="row">
                  {sentenceCase(line.name)}
                  <small>
                    {capitalized(line.of)}: those that {line.counts}. {capitalized(line.better)} is better.
                  </small>
                </th>
                <td className="figure">{outOf(line)}</td>
                <td className="figure">
                  <strong>{percent(line.value)}</strong>
                </td>
              </tr>
            ),
        )}
      </Table>
    </div>
  );
}
