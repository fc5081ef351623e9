import { useDraft } from "../run/use-draft.ts";
import "./findings.css";
import { capitalized, type Finding, type NewAnnotation, recordWords, sourceKey } from "@headwater/model";
import { type MouseEvent, type ReactNode, useState } from "react";
import { useTrackRecord } from "../api/across.ts";
import { useAnnotate, useName, useTypesName } from "../api/annotations.ts";
import { useMay } from "../api/session.ts";
import { Badge } from "../parts/badge.tsx";
import { authorName, Verification } from "../session/author.tsx";

const CHOICES = [
  ["confirmed", "Confirm"],
  ["dismissed", "Dismiss"],
] as const;

/** Confirms or dismisses a finding in one click. The pressed button takes the word back. */
export function Feedback({ run, finding }: { run: string; finding: Finding }): ReactNode {
  const { rule, check, events, feedback } = finding;
  const annotate = useAnnotate(run);
  const name = useName();
  const typesName = useTypesName();
  const mayAnnotate = useMay("review");
  const draft = useDraft(run, JSON.stringify([rule, check, events[0]]));
  const [isNoting, setNoting] = useState(draft.exists);
  const [by, note] = [draft.field("by", name), draft.field("note", feedback?.note)];
  const about = { finding: rule, check, event: events[0] };
  const error = draft.error ?? annotate.error?.message;

  function say(verdict: NewAnnotation["verdict"]): void {
    if (!annotate.isPending) annotate.mutate({ ...about, verdict, by: name ?? "someone" });
  }

  // The second click of a pair would take the word back, or fall on the finding that has moved into this place.
  const press = (verdict: (typeof CHOICES)[number][0]) => (click: MouseEvent) =>
    click.detail > 1 || say(feedback?.verdict === verdict ? "withdrawn" : verdict);

  async function sign(): Promise<void> {
    const signed = { by: by.value.trim() || "someone", note: note.value.trim() || undefined };
    if (await draft.save({ ...about, verdict: feedback?.verdict, ...signed })) setNoting(false);
  }

  return (
    <div className="feedback">
      <div className="row wrap">
        {mayAnnotate &&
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
              {capitalized(feedback.verdict)} by {authorName(feedback)}
            </Badge>
          )}
        </span>
        {feedback && <Verification said={feedback} />}
        {feedback && mayAnnotate && (
          <button type="button" className="link" aria-expanded={isNoting} onClick={() => setNoting(!isNoting)}>
            {typesName ? "Add a name or note" : "Add a note"}
          </button>
        )}
      </div>
      {feedback?.note && <p className="annotation-note">{feedback.note}</p>}
      {feedback && isNoting && (
        <form
          className="row wrap"
          onSubmit={(sent) => {
            sent.preventDefault();
            sign();
          }}
        >
          {typesName && (
            <input type="text" aria-label="Your name" placeholder="Your name" size={10} maxLength={200} {...by} />
          )}
          <input type="text" aria-label="Note" placeholder="Note" maxLength={10_000} {...note} />
          <button type="submit">Save</button>
        </form>
      )}
      {error && (
        <p className="notice" data-tone="bad" role="alert">
          That was not saved. {error}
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
