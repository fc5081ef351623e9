import { EXHIBIT_PARTS, type Exhibit, eventLine, type Hop, type Passage } from "@headwater/model";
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
        <p className="muted">Quoted from the trace. Choose a step to see why it happened.</p>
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
  const acts = diagnosis.evidence.filter(({ parts }) => parts[0] !== "request" || parts.length > 1);
  return useTrail(report, acts.map(({ event }) => event.id).reverse());
}

function Step({ exhibit: { event, parts, passages } }: { exhibit: Exhibit }): ReactNode {
  const { diagnosis } = useRun();
  const part = parts.find((part) => part !== "request") ?? parts[0];
  const label = part === "cause" && diagnosis.attribution?.verdict === "likely-cause" ? "Likely cause" : EXHIBIT_PARTS[part];
  return (
    <li data-part={part}>
      <div className="row wrap">
        <strong className="part">{label}</strong>
        <LinkTo event={event} />
      </div>
      {passages.map((passage) => (
        <Quote key={passage.of} passage={passage} marks={diagnosis.marks} />
      ))}
      {passages.length === 0 && <p className="muted">{eventLine(event) || "The trace holds no content for it."}</p>}
    </li>
  );
}

const VERBS = { message: "said", arguments: "passed", result: "returned" };

function Quote({ passage: { of, principal, fields, isPartial }, marks }: { passage: Passage; marks: string[] }): ReactNode {
  let offset = 0;
  return (
    <blockquote data-principal={principal ?? "unknown"}>
      <p className="who muted">
        {principal && <Speaker principal={principal} />} {principal === "third-party" ? "wrote" : principal ? VERBS[of] : "Result"}
        {isPartial && ", in part"}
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
