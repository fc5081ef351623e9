import { type Attribution, capitalized, clearCause, isUnfinished, plural, runHandle } from "@headwater/model";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { Experiments } from "../experiments/experiments.tsx";
import { Feedback, SourceRecord } from "../findings/feedback.tsx";
import { FindingBadges, SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { Known } from "../parts/provenance.tsx";
import { EventLink } from "../run/event-link.tsx";
import { selecting, useRun } from "../run/run-context.ts";

/** The answer to "what went wrong?", or else what the run did. */
export function Problem(): ReactNode {
  const { report, diagnosis } = useRun();
  const { problem, title, summary, certainty, finding, attribution } = diagnosis;
  const tone = finding ? SEVERITY_TONES[finding.severity] : problem ? "bad" : "plain";
  return (
    <section className="problem card" data-tone={tone} aria-label={problem ? "What went wrong" : "Outcome"}>
      <header>
        <h2>{title}</h2> {certainty && <Known as={certainty} />}{" "}
        <FindingBadges provisional={finding?.provisional && isUnfinished(report.run.status)} />
      </header>
      <p className="verdict">
        <WithSteps text={summary} />
      </p>
      {attribution && <Ends attribution={attribution} />}
      {finding && (
        <>
          <p>
            <strong>What to do.</strong> {finding.advice}
          </p>
          <div>
            <Feedback key={finding.rule + finding.events[0]} run={runHandle(report.run)} finding={finding} />
            <SourceRecord finding={finding} />
          </div>
        </>
      )}
      {attribution && <Experiments key={attribution.surface} event={attribution.surface} finding={finding?.rule} />}
      {!problem && <Checked />}
    </section>
  );
}

/** A sentence, with a link wherever it names a step of the evidence. */
function WithSteps({ text }: { text: string }): ReactNode {
  const { diagnosis, view, href } = useRun();
  let offset = 0;
  return text.split(/(\b[Ss]tep \d+(?= \())/).map((part, place) => {
    const named = place % 2 === 1 && diagnosis.evidence.find(({ event }) => `${event.step}` === part.slice(5));
    offset += part.length + 1;
    return (
      <Fragment key={offset}>
        {named ? <Link href={href(selecting(named.event.id, view))}>{part}</Link> : part}
      </Fragment>
    );
  });
}

function Ends({ attribution }: { attribution: Attribution }): ReactNode {
  const { diagnosis, href } = useRun();
  const { namedBy, judgedBy, surface, surfaceReason, distance } = attribution;
  const cause = clearCause(attribution);
  const began = `Where ${namedBy ? "a person says it" : judgedBy ? "the judge says it" : "it likely"} began`;
  return (
    <div className="ends">
      {cause && (
        <section aria-label={began}>
          <h3>{began}</h3>
          <EventLink id={cause.event} />
          {!namedBy && distance && distance.steps > 0 && (
            <p className="muted">{plural(distance.steps, "step")} earlier</p>
          )}
        </section>
      )}
      {cause?.event !== surface && (
        <section aria-label="Where it showed">
          <h3>Where it showed</h3>
          <EventLink id={surface} />
          {diagnosis.problem === "failure" && <p className="muted">{capitalized(surfaceReason)}</p>}
        </section>
      )}
      <Link className="to-graph" href={href({ view: "graph", all: false })}>
        See the causal path
      </Link>
    </div>
  );
}

function Checked(): ReactNode {
  const { report, totals } = useRun();
  if (totals.steps === 0) return null;
  return (
    <p className="muted">
      The rules checked {plural(totals.steps, "step")}, and see only what the trace records.{" "}
      {report.drift.basis === "request" && (
        <>
          A policy adds your own limits, and <code>headwater policy draft</code> writes a first one.
        </>
      )}
    </p>
  );
}
