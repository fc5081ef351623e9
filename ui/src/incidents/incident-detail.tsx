import { type Incident, listed, plural, recordWords, runHandle, type Tally, touchedBy } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Section, Table } from "../across/screen.tsx";
import { useAcross } from "../api/across.ts";
import { useOpening } from "../api/windows.ts";
import { BlastLinks } from "../blast/blast-links.tsx";
import { Feedback } from "../findings/feedback.tsx";
import { Badge } from "../parts/badge.tsx";
import { Loaded } from "../parts/states.tsx";
import { runHref } from "../url/run-url.ts";
import { searchOf } from "../url/search.ts";
import { CAUSE_LABELS } from "../words/causes.ts";
import { moment } from "../words/format.ts";
import { alikeText, OPINION_LABEL, surfaceText, Trend } from "./incident-parts.tsx";

export function IncidentDetail({ incident, scope }: { incident: Incident; scope: Record<string, string> }): ReactNode {
  const { id, title, signature, runs, firstSeen, lastSeen, examples, surfaces, tasks } = incident;
  const seen = incident.untimed === runs ? "received" : "seen";
  return (
    <>
      <Section title={title}>
        <p className="row wrap">
          <Badge tone={signature.clear ? "warn" : "plain"}>{labelOf(signature)}</Badge>
          <Link href={`/runs${searchOf({ ...scope, incident: id })}`}>{plural(runs, "run")}</Link>
          {signature.agent && <span>of {signature.agent}</span>}
          <span className="muted">
            First {seen} {moment(firstSeen)}, last {seen} {moment(lastSeen)}. {alikeText(incident)}
          </span>
        </p>
        {seen === "seen" ? (
          <Trend incident={incident} />
        ) : (
          <p className="muted">These runs have no times of their own, so there is no trend.</p>
        )}
        {incident.trackRecord.map(recordWords).map((words) => (
          <p key={words} className="muted">
            {words}
          </p>
        ))}
        {signature.clear && <Changed id={id} scope={scope} />}
        {signature.clear && !examples[0].finding && <Reach runId={handleOf(examples[0])} runs={runs} />}
      </Section>
      <Section title="Newest runs">
        <ul className="incident-examples">
          {examples.map(({ name, headline, event, finding, ...run }) => (
            <li key={run.runId}>
              <strong>{name}</strong>
              <p>{headline}</p>
              <Link href={runHref(handleOf(run), { event, panel: "overview" })}>
                {signature.clear ? "Open the cause" : "Open the step"}
              </Link>
              {" · "}
              <Link href={`/diff${searchOf({ a: handleOf(run) })}`}>Diff with another run</Link>
              {finding && <Feedback run={handleOf(run)} finding={finding} />}
            </li>
          ))}
        </ul>
      </Section>
      <div className="screen-columns">
        {surfaces.some(({ value }) => value) && (
          <Counts title="How it showed" heading="Error" tally={surfaces} text={surfaceText} />
        )}
        {tasks.length > 0 && <Counts title="Tasks that it hit" heading="Task" tally={tasks} text={String} />}
      </div>
    </>
  );
}

const handleOf = ({ runId, traceId }: { runId: string; traceId: string }): string => runHandle({ id: runId, traceId });

function labelOf({ clear, reason }: Incident["signature"]): string {
  if (!clear) return "A lead, not a cause";
  return reason === "opinion" ? OPINION_LABEL : CAUSE_LABELS[reason === "annotation" ? "named-cause" : "likely-cause"];
}

/** The effects of the steps at fault, and those that depend on them. */
function Changed({
  id,
  scope: { since, until, service, agent, task },
}: {
  id: string;
  scope: Record<string, string>;
}): ReactNode {
  const subject = { incident: id, since, until, service, agent, task };
  return (
    <Loaded query={useAcross("blast-radius", subject)} what="what it changed">
      {({ runs, total }) => {
        const effects = runs.flatMap((run) => run.dependentEffects).filter(({ status }) => status !== "error");
        const touched = touchedBy(effects);
        return (
          <section aria-label="What it changed">
            <h3>What it changed</h3>
            <p>
              {runs.length < total && `In the newest ${plural(runs.length, "run")}: `}
              {effects.length > 0
                ? `${plural(effects.length, "effect")} stemmed from the steps at fault, as recorded or inferred: ${listed([...new Set(effects.map(({ name }) => name))])}.`
                : "No recorded effect depends on the steps at fault."}{" "}
              {touched.length > 0 && `They touched ${listed(touched, 6)}. `}
              <Link href={`/blast-radius${searchOf(subject)}`}>See the whole blast radius</Link>
            </p>
          </section>
        );
      }}
    </Loaded>
  );
}

function Reach({ runId, runs }: { runId: string; runs: number }): ReactNode {
  return (
    <Loaded query={useOpening(runId)} what="the newest run">
      {({ report }) => (
        <BlastLinks
          report={report}
          note={
            runs > 1
              ? "These come from the newest run only. The others may have used other resources or versions."
              : undefined
          }
        />
      )}
    </Loaded>
  );
}

function Counts(props: { title: string; heading: string; tally: Tally; text(value: string): string }): ReactNode {
  return (
    <Section title={props.title}>
      <Table columns={[props.heading, "#Runs"]}>
        {props.tally.map(({ value, runs }) => (
          <tr key={value}>
            <td>{props.text(value)}</td>
            <td className="figure">{runs.toLocaleString("en")}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
