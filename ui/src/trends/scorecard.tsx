import { capitalized, figure, listed, outOf, percent, plural, type Scorecard, type ScoreLine } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Table } from "../across/screen.tsx";
import { usePart } from "../api/trends.ts";
import { Loaded } from "../parts/states.tsx";
import type { RunFilters } from "../url/run-filters.ts";
import { searchOf } from "../url/search.ts";
import { sentenceCase } from "../words/format.ts";
import { Part, Piece, Unfilled } from "./part.tsx";

type Card = Scorecard["agents"][number];

const countedIn = ({ rates, capabilities }: Card): ScoreLine[] =>
  [...rates, ...capabilities].filter(({ value }) => value !== null);

export function ScorecardPart({ filters }: { filters: RunFilters<"part"> }): ReactNode {
  const query = usePart("scorecard", filters.search);
  function found({ agents, omittedAgents }: Scorecard): ReactNode {
    const cards = agents.filter((card) => countedIn(card).length > 0);
    if (cards.length === 0) {
      return (
        <Unfilled name="scorecard">
          gives each agent's rates of duplicate effects, recoveries and approvals, once runs have effects or errors, or
          a policy applies.
        </Unfilled>
      );
    }
    const names = [...new Set(cards.flatMap(countedIn).map(({ name }) => name.replaceAll("-", " ")))];
    return (
      <Part name="scorecard" answer={`For ${plural(cards.length, "agent")}: ${listed(names, 4)}.`} filters={filters}>
        {cards.map((card) => (
          <AgentCard key={JSON.stringify([card.service, card.agent])} card={card} filters={filters} />
        ))}
        {omittedAgents > 0 && (
          <p className="muted">Left out: {plural(omittedAgents, "agent")} with fewer runs. Filter by one to see it.</p>
        )}
      </Part>
    );
  }
  return (
    <Loaded query={query} what="the scorecard">
      {found}
    </Loaded>
  );
}

function AgentCard({ card, filters }: { card: Card; filters: RunFilters }): ReactNode {
  const { service, agent, runs, rates, capabilities } = card;
  const { steps } = card.timeToRecover;
  const uncounted = [...rates, ...capabilities].filter(({ value }) => value === null);
  const recovery =
    steps.value === null
      ? ""
      : ` Recovery took a mean of ${figure(steps.value)} steps, over ${plural(steps.denominator, "error")}.`;
  return (
    <Piece
      title={[service, agent].filter(Boolean).join(" · ") || "Runs that name no agent"}
      note={
        <>
          <Link
            href={`/runs${searchOf({ ...filters.search, service: service ?? undefined, agent: agent ?? undefined })}`}
          >
            {plural(runs, "run")}
          </Link>
          .{recovery}
        </>
      }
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
    </Piece>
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
