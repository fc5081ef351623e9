import { type Annotation, capitalized, FAILURE_CLASSES, type RunEvent, runHandle } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { useMay } from "../api/session.ts";
import { authorName, Verification } from "../session/author.tsx";
import { moment } from "../words/format.ts";
import { AnnotationForm } from "./annotation-form.tsx";
import { EventLink } from "./event-link.tsx";
import { useRun } from "./run-context.ts";
import { useDraft } from "./use-draft.ts";

/** What people said of one event, or else all that they said of the run, and a form to say more. */
export function Annotations({ event }: { event?: RunEvent }): ReactNode {
  const { run, annotations } = useRun().report;
  const draft = useDraft(runHandle(run), event?.id ?? "");
  const [wasBegun] = useState(draft.exists);
  const mayAnnotate = useMay("review");
  const shown = annotations.filter((annotation) => !event || annotation.event === event.id);
  return (
    <section aria-label="Annotations">
      {shown.length > 0 && (
        <>
          <h3>Annotations</h3>
          <ul className="entries">
            {shown.map((annotation) => (
              <Entry key={JSON.stringify(annotation)} annotation={annotation} />
            ))}
          </ul>
        </>
      )}
      {mayAnnotate && (
        <details open={wasBegun}>
          <summary>Annotate this {event ? "step" : "run"}</summary>
          <AnnotationForm event={event} draft={draft} />
        </details>
      )}
    </section>
  );
}

function Entry({ annotation }: { annotation: Annotation }): ReactNode {
  const { at, event, note } = annotation;
  return (
    <li>
      <div className="row wrap">
        <strong className="clip">{authorName(annotation)}</strong>
        <Verification said={annotation} />
        {event && <EventLink id={event} />}
        <span className="push muted">{moment(at)}</span>
      </div>
      <p>{verdictOf(annotation)}</p>
      {note && <p className="annotation-note">{note}</p>}
    </li>
  );
}

function verdictOf({ event, cause, class: kind, score, verdict, finding, check }: Annotation): string {
  const named = `the finding ${finding}${check ? ` “${check}”` : ""}`;
  if (verdict) return `${verdict === "withdrawn" ? "Took back the word on" : capitalized(verdict)} ${named}.`;
  const marked = !event && (score === 0 || score === 1);
  return [
    cause && (cause === "confirmed" ? "Confirmed this as the cause." : "Named this as the cause."),
    kind && kind !== "unknown" && `${FAILURE_CLASSES[kind]}.`,
    score !== undefined && (marked ? `Marked the run as ${score === 0 ? "failed" : "good"}.` : `Scored it ${score}.`),
  ]
    .filter(Boolean)
    .join(" ");
}
