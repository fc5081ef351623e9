import "../across/across.css";
import "./inbox.css";
import { type Incident, listed, plural, recordWords, type Tally, touchedBy } from "@headwater/model";
import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { Section, Table } from "../across/screen.tsx";
import { useAcross } from "../api/across.ts";
import { useOpening } from "../api/windows.ts";
import { BlastLinks } from "../blast/blast-links.tsx";
import { Feedback } from "../findings/feedback.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useFilters } from "../url/filters.ts";
import { searchOf } from "../url/search.ts";
import { briefMoment, sentenceCase } from "../words/format.ts";
import { IncidentCard } from "./incident-card.tsx";
import { causeHref, FIELDS, handleOf, type Search, scopeOf } from "./links.ts";
import { keysFor, TriageBar, useTriaging } from "./triage.tsx";
import { useKeys } from "./use-keys.ts";

/** Where an alert leads. */
export function IncidentPage(): ReactNode {
  const { incident: id, ...search } = useFilters("/incidents", [...FIELDS, "incident"]).values;
  const query = useAcross("incidents", id ? { incident: id, ...search } : undefined);
  const inbox = `/${searchOf(search)}`;
  if (!id) return <Redirect to={inbox} replace />;
  const filters = Object.entries(search).map(([name, value]) => `${sentenceCase(name)}: ${value}`);
  return (
    <div className="screen incident-page">
      <p className="row wrap">
        <Link href={inbox}>← Inbox</Link>
        {filters.length > 0 && (
          <span className="muted push">
            {filters.join(" · ")} <Link href={`/incidents${searchOf({ incident: id })}`}>Show all its runs</Link>
          </span>
        )}
      </p>
      <Loaded query={query} what="the incident">
        {({ incidents, leads }) => {
          const [incident] = [...incidents, ...leads];
          return incident ? (
            <Details key={id} incident={incident} search={search} />
          ) : (
            <Empty title={`No run${filters.length > 0 ? " that matches" : ""} is in this incident`}>
              A run leaves an incident when its finding is dismissed, its cause is corrected or it is erased.
            </Empty>
          );
        }}
      </Loaded>
    </div>
  );
}

function Details({ incident, search }: { incident: Incident; search: Search }): ReactNode {
  const { id, title, signature, runs, untimed, firstSeen, examples, surfaces, tasks, trackRecord } = incident;
  const triaging = useTriaging();
  useKeys(keysFor(incident, search, triaging));
  const first = `First ${untimed === runs ? "received" : "seen"} ${briefMoment(firstSeen)}.`;
  return (
    <>
      <title>{`${title} · Headwater`}</title>
      <div className="card">
        <IncidentCard {...{ incident, search, triaging }} heading={<h1>{title}</h1>} />
      </div>
      {signature.clear && (
        <Section title="What it changed">
          <Changed id={id} search={search} />
          {!examples[0].finding && <Reach runId={handleOf(examples[0])} runs={runs} />}
        </Section>
      )}
      {examples[0].finding && <Section title="What to do">{examples[0].finding.advice}</Section>}
      <Section title="Newest runs" note={[first, ...trackRecord.map(recordWords)].join(" ")}>
        <ul className="incident-examples">
          {examples.map((example) => (
            <li key={example.runId}>
              <strong>{example.name}</strong>
              <p>{example.headline}</p>
              <p className="incident-links">
                <Link href={causeHref(example)}>{signature.clear ? "Root cause" : "Open the step"}</Link>
                <Link href={`/diff${searchOf({ a: handleOf(example) })}`}>Diff with another run</Link>
              </p>
              {example.finding && triaging.mayTriage && (
                <div className="row wrap">
                  <span className="muted">In this run only:</span>
                  <Feedback run={handleOf(example)} finding={example.finding} />
                </div>
              )}
            </li>
          ))}
        </ul>
      </Section>
      <div className="screen-columns">
        {surfaces.some(({ value }) => value) && <Counts title="How it showed" heading="Error" tally={surfaces} />}
        {tasks.length > 0 && <Counts title="Tasks that it hit" heading="Task" tally={tasks} />}
      </div>
      <TriageBar triaging={triaging} status={incident.status} />
    </>
  );
}

/** The effects of the steps at fault, and those that depend on them. */
function Changed({ id, search }: { id: string; search: Search }): ReactNode {
  const subject = { incident: id, ...scopeOf(search) };
  return (
    <Loaded query={useAcross("blast-radius", subject)} what="what it changed">
      {({ runs, total }) => {
        const effects = runs.flatMap((run) => run.dependentEffects).filter(({ status }) => status !== "error");
        const touched = touchedBy(effects);
        return (
          <p>
            {runs.length < total && `In the newest ${plural(runs.length, "run")}: `}
            {effects.length > 0
              ? `${plural(effects.length, "effect")} stemmed from the steps at fault, as recorded or inferred: ${listed([...new Set(effects.map(({ name }) => name))])}.`
              : "No recorded effect depends on the steps at fault."}{" "}
            {touched.length > 0 && `They touched ${listed(touched, 6)}. `}
          </p>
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

function Counts(props: { title: string; heading: string; tally: Tally }): ReactNode {
  return (
    <Section title={props.title}>
      <Table columns={[props.heading, "#Runs"]}>
        {props.tally.map(({ value, runs }) => (
          <tr key={value}>
            <td>{value || "A failure with no error"}</td>
            <td className="figure">{runs.toLocaleString("en")}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
