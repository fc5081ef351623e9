import {
  actsIn,
  type Exhibit,
  eventLine,
  exhibitLabel,
  type Hop,
  mainPart,
  type Passage,
  passageWords,
} from "@headwater/model";
import type { ReactNode } from "react";
import { useTrail } from "../api/windows.ts";
import { Marked } from "../parts/marked.tsx";
import { Known, Speaker } from "../parts/provenance.tsx";
import { LinkTo } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { HopLink } from "../why/hop-link.tsx";

/** The steps that the summary rests on, in order and in their own words. */
export function Evidence(): ReactNode {
  const { report, diagnosis } = useRun();
  const { problem, evidence } = diagnosis;
  const hops = useEvidenceTrail();
  const title = problem ? "Evidence" : "What happened";
  if (evidence.length === 0) return report.events.length > 0 && <p className="muted">Choose a step to see it here.</p>;
  return (
    <section className="evidence" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p className="muted">Quoted from the trace. Who wrote a tool's result is inferred.</p>
      </header>
      <ol>
        {hops.toReversed().map((hop) => (
          <li key={hop.text} data-part="elsewhere">
            <div className="row wrap">
              <strong className="part">Another run</strong> <HopLink hop={hop} /> <Known as="inferred" />
            </div>
            <p>{hop.text}</p>
          </li>
        ))}
        {evidence.map((exhibit) => (
          <Step key={exhibit.event.id} exhibit={exhibit} />
        ))}
      </ol>
    </section>
  );
}

/** What the quoted steps had from other runs, the nearest first. */
export function useEvidenceTrail(): Hop[] {
  const { report, diagnosis } = useRun();
  return useTrail(report, actsIn(diagnosis));
}

function Step({ exhibit }: { exhibit: Exhibit }): ReactNode {
  const { diagnosis } = useRun();
  const { event, passages, sameAs } = exhibit;
  return (
    <li data-part={mainPart(exhibit)}>
      <div className="row wrap">
        <strong className="part">{exhibitLabel(exhibit, diagnosis)}</strong>
        <LinkTo event={event} />
      </div>
      {sameAs ? (
        <p className="muted">As at step {sameAs}.</p>
      ) : (
        passages.map((passage) => <Quote key={JSON.stringify(passage)} passage={passage} marks={diagnosis.marks} />)
      )}
      {passages.length === 0 && <p className="muted">{eventLine(event) || "The trace holds no content for it."}</p>}
    </li>
  );
}

function Quote({ passage, marks }: { passage: Passage; marks: string[] }): ReactNode {
  const { principal, fields } = passage;
  let offset = 0;
  return (
    <blockquote data-principal={principal ?? "unknown"}>
      <p className="who muted">
        {principal && <Speaker principal={principal} />} {passageWords(passage)}
      </p>
      <p className="fields">
        {fields.map(({ name, text }) => (
          <span key={offset++} data-long={text.length > 60}>
            {name && <span className="muted">{name}: </span>}
            <bdi>
              <Marked text={text} value={marks} />
            </bdi>{" "}
          </span>
        ))}
      </p>
    </blockquote>
  );
}
