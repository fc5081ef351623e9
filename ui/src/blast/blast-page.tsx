import "./blast.css";
import { type BlastRadius, plural, runHandle, type StepSummary, type TouchedRun } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { FilterForm } from "../across/filter-form.tsx";
import { Pager } from "../across/pager.tsx";
import { Screen, Table } from "../across/screen.tsx";
import { UnseenRunsNotice } from "../across/unseen-runs.tsx";
import { useAcross } from "../api/across.ts";
import { SCOPE_FIELDS } from "../inbox/links.ts";
import { Badge, StatusBadge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useFilters } from "../url/filters.ts";
import { runHref } from "../url/run-url.ts";
import { searchOf } from "../url/search.ts";
import { moment, sentenceCase } from "../words/format.ts";
import { SUBJECT_KINDS, subjectText } from "./subject.ts";

const FIELDS = [...SUBJECT_KINDS, "version", ...SCOPE_FIELDS] as const;

export function BlastPage(): ReactNode {
  const filters = useFilters("/blast-radius", [...FIELDS, "cursor"]);
  const { values } = filters;
  const asked = SUBJECT_KINDS.filter((kind) => values[kind]).length === 1;
  const query = useAcross("blast-radius", asked ? values : undefined);

  function body(radius: BlastRadius): ReactNode {
    const { runs, onward, onwardCut, total, unversioned } = radius;
    const dependent = runs.flatMap((touched) => touched.dependentEffects);
    const failed = dependent.filter(({ status }) => status === "error").length;
    return (
      <>
        <p className="screen-answer">
          {total === 0 ? "No recorded run" : plural(total, "run")} {subjectText(values)}.{" "}
          {total === 0
            ? "Check the spelling, or widen the filters."
            : `${plural(dependent.length, "effect")} depended on that${runs.length < total ? " in the runs on this page" : ""}${failed > 0 ? `, of which ${failed.toLocaleString("en")} failed` : ""}.`}
        </p>
        <UnseenRunsNotice runs={radius} />
        {values.version && (
          <p className="notice" data-tone={unversioned > 0 ? "warn" : "plain"}>
            Other versions are left out.{" "}
            {unversioned > 0 &&
              `${plural(unversioned, "more run")} used it at no recorded version, and may be touched too. `}
            <Link href={filters.href({ version: undefined })}>Show every version</Link>
          </p>
        )}
        {total > 0 && (
          <>
            <TouchedRuns runs={runs} label="Touched runs" />
            <Pager filters={filters} page={radius} shown={runs.length} noun="run" />
            {onward.length > 0 && (
              <>
                <p className="screen-answer">
                  {onwardCut ? "At least " : ""}
                  {plural(new Set(onward.map(({ run }) => run.id)).size, "run")} read what those steps wrote. This is
                  inferred from the runs' clocks.
                </p>
                <TouchedRuns runs={onward} label="Runs that it spread to" />
              </>
            )}
          </>
        )}
      </>
    );
  }

  const form = <FilterForm filters={filters} fields={FIELDS} breakAt="since" submit="Find" />;
  return (
    <Screen title="Blast radius">
      {asked ? (
        <details className="blast-form" open={SCOPE_FIELDS.some((name) => values[name])}>
          <summary>Change what is traced, or the filters</summary>
          {form}
        </details>
      ) : (
        form
      )}
      {values.incident && <OfIncident id={values.incident} />}
      {asked ? (
        <Loaded query={query} what="the blast radius">
          {body}
        </Loaded>
      ) : (
        <Empty title="What was bad?">
          Give just one resource, value, tool, lease or incident, to see the runs that used it and the effects that
          followed. Or start from <Link href="/">an incident</Link>.
        </Empty>
      )}
    </Screen>
  );
}

function OfIncident({ id }: { id: string }): ReactNode {
  const title = useAcross("incidents", { incident: id }).data?.incidents[0]?.title;
  return (
    <p>
      Incident: <Link href={`/incidents${searchOf({ incident: id })}`}>{title ?? id}</Link>
    </p>
  );
}

const COLUMNS = ["Run", "Used it at", "Effects that depend on it", "Effects that only came later"];

function TouchedRuns({
  runs,
  label,
}: {
  runs: (TouchedRun & Partial<Pick<BlastRadius["onward"][number], "via">>)[];
  label: string;
}): ReactNode {
  return (
    <section className="blast-runs screen-section card" aria-label={label}>
      <Table columns={COLUMNS}>
        {runs.map(({ run, consumers, dependentEffects, laterEffects, via }) => (
          <tr key={`${run.id} ${consumers[0]?.step}`}>
            <th scope="row">
              <Link href={runHref(runHandle(run))}>{run.name}</Link> <StatusBadge status={run.status} />
              <small>{[run.agent ?? run.service, run.start && moment(run.start)].filter(Boolean).join(" · ")}</small>
              {via && (
                <small>
                  Read {via.resource}, from{" "}
                  <Link href={runHref(runHandle(via.writer.run), { event: via.writer.event })}>
                    {via.writer.run.name}
                  </Link>
                </small>
              )}
            </th>
            {[consumers, dependentEffects, laterEffects].map((steps, at) => (
              <td key={COLUMNS[at + 1]} data-label={COLUMNS[at + 1]}>
                <Steps runId={runHandle(run)} steps={steps} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
      <p className="muted">
        A dependency may be declared or inferred; open a step for the evidence. A later effect is not proven safe, since
        a model can act on what it saw without copying from it.
      </p>
    </section>
  );
}

function Steps({ runId, steps }: { runId: string; steps: StepSummary[] }): ReactNode {
  const [shown, more] = useFirstFew(steps, 4, `${runId} ${steps[0]?.event}`);
  if (steps.length === 0) return <span className="muted">None</span>;
  return (
    <>
      <ul>
        {shown.map(({ event, step, name, status, effect }) => (
          <li key={event}>
            <Link href={runHref(runId, { event })}>
              Step {step} {name}
            </Link>{" "}
            {effect?.reversibility === "irreversible" && <Badge tone="effect">Irreversible</Badge>}{" "}
            {status !== "ok" && <Badge tone={status === "error" ? "bad" : "plain"}>{sentenceCase(status)}</Badge>}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
