import "./findings.css";
import { capitalized, type Finding, type NewAnnotation, recordWords, sourceKey } from "@headwater/model";
import { type MouseEvent, type ReactNode, useState } from "react";
import { useTrackRecord } from "../api/across.ts";
import { rememberName, useAnnotate, useName } from "../api/annotations.ts";
import { useIsReadOnly } from "../api/session.ts";
import { Badge } from "../parts/badge.tsx";

const CHOICES = [
  ["confirmed", "Confirm"],
  ["dismissed", "Dismiss"],
] as const;

/** Confirms or dismisses a finding in one click. The pressed button takes the word back. */
export function Feedback({ run, finding }: { run: string; finding: Finding }): ReactNode {
  const { rule, check, events, feedback } = finding;
  const annotate = useAnnotate(run);
  const name = useName();
  const isReadOnly = useIsReadOnly();
  const [isNoting, setNoting] = useState(false);

  function say(verdict: NewAnnotation["verdict"], by = name ?? "someone", note?: string): void {
    if (annotate.isPending) return;
    const given = { verdict, finding: rule, check, event: events[0], by, note };
    annotate.mutate(given, { onSuccess: () => setNoting(false) });
  }

  // The second click of a pair would take the word back, or fall on the finding that has moved into this place.
  const press = (verdict: (typeof CHOICES)[number][0]) => (click: MouseEvent) =>
    click.detail > 1 || say(feedback?.verdict === verdict ? "withdrawn" : verdict);

  function sign(form: HTMLFormElement): void {
    const typed = new FormData(form);
    const [by, note] = ["by", "note"].map((field) => String(typed.get(field)).trim() || undefined);
    if (by) rememberName(by);
    say(feedback?.verdict, by, note);
  }

  return (
    <div className="feedback">
      <div className="row wrap">
        {!isReadOnly &&
          CHOICES.map(([verdict, label]) => (
            <button
              key={verdict}
              type="button"
              aria-pressed={feedback?.verdict === verdict}
              aria-busy={annotate.isPending}
              title={feedback?.verdict === verdict ? "Press again to take it back" : undefined}
              onClick={press(verdict)}
            >
              {label}
            </button>
          ))}
        <span role="status" className="clip">
          {feedback && (
            <Badge tone={feedback.verdict === "confirmed" ? "bad" : "plain"}>
              {capitalized(feedback.verdict)} by {feedback.by}
            </Badge>
          )}
        </span>
        {feedback && !isReadOnly && (
          <button type="button" className="link" aria-expanded={isNoting} onClick={() => setNoting(!isNoting)}>
            Add a name or note
          </button>
        )}
      </div>
      {feedback?.note && <p className="annotation-note">{feedback.note}</p>}
      {feedback && isNoting && (
        <form
          className="row wrap"
          onSubmit={(sent) => {
            sent.preventDefault();
            sign(sent.currentTarget);
          }}
        >
          <input
            type="text"
            name="by"
            aria-label="Your name"
            placeholder="Your name"
            size={10}
            maxLength={200}
            defaultValue={name}
          />
          <input
            type="text"
            name="note"
            aria-label="Note"
            placeholder="Note"
            maxLength={10_000}
            defaultValue={feedback.note}
          />
          <button type="submit">Save</button>
        </form>
      )}
      {annotate.error && (
        <p className="notice" data-tone="bad" role="alert">
          That was not saved. {annotate.error.message}
        </p>
      )}
    </div>
  );
}

/** How the rule, check or model that gave a finding has fared. */
export function SourceRecord({ finding }: { finding: Finding }): ReactNode {
  const record = useTrackRecord()?.sources.find((source) => sourceKey(source) === sourceKey(finding));
  return record && <p className="muted">{recordWords(record)}</p>;
}
