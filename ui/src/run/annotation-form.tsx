import { FAILURE_CLASSES, type FailureClass, type NewAnnotation, type RunEvent, runHandle } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { rememberName, useAnnotate, useName } from "../api/annotations.ts";
import { useRun } from "./run-context.ts";

type Verdict = { label: string; says: Pick<NewAnnotation, "event" | "cause" | "score"> };

export function AnnotationForm({ event }: { event?: RunEvent }): ReactNode {
  const verdicts = useVerdicts(event);
  const annotate = useAnnotate(runHandle(useRun().report.run));
  const lastName = useName();
  const [label, setLabel] = useState("");
  const verdict = verdicts.find((offered) => offered.label === label);

  function send(form: HTMLFormElement): void {
    const typed = new FormData(form);
    const field = (name: string): string | undefined => String(typed.get(name) ?? "").trim() || undefined;
    const by = field("by") ?? "";
    if (by) rememberName(by);
    const given = { by, event: event?.id, note: field("note"), class: field("class") as FailureClass };
    annotate.mutate({ ...given, ...verdict?.says }, { onSuccess: () => form.reset() });
  }

  return (
    <form
      className="annotation-form"
      onReset={() => setLabel("")}
      onSubmit={(sent) => {
        sent.preventDefault();
        send(sent.currentTarget);
      }}
    >
      <label>
        Your name
        <input type="text" name="by" required maxLength={200} defaultValue={lastName} />
      </label>
      <label>
        Verdict
        <select value={verdict?.label ?? ""} onChange={({ target }) => setLabel(target.value)}>
          <option value="">None: only a note</option>
          {verdicts.map((offered) => (
            <option key={offered.label}>{offered.label}</option>
          ))}
        </select>
      </label>
      {verdict?.says.cause && (
        <label>
          What went wrong
          <select name="class">
            <option value="">Not stated</option>
            {Object.entries(FAILURE_CLASSES).map(([name, meaning]) => (
              <option key={name} value={name}>
                {meaning}
              </option>
            ))}
          </select>
        </label>
      )}
      <label>
        Note
        <textarea name="note" rows={2} required={!verdict} maxLength={10_000} />
      </label>
      {annotate.error && (
        <p className="notice" data-tone="bad" role="alert">
          {annotate.error.message}
        </p>
      )}
      <p className="row">
        <button type="submit" className="primary" disabled={annotate.isPending}>
          Add annotation
        </button>
        <span className="muted">It cannot be edited or removed. The latest verdict wins.</span>
      </p>
    </form>
  );
}

function useVerdicts(event: RunEvent | undefined): Verdict[] {
  const { report, events } = useRun();
  if (event) return [{ label: "The run failed, and it began here", says: { cause: true } }];
  const suspect = events.get(report.attribution?.suspects[0]?.event ?? "");
  return [
    // By id, since the ranking may change before the form is sent.
    ...(suspect
      ? [{ label: `The failure began at step ${suspect.step}`, says: { cause: true, event: suspect.id } }]
      : []),
    { label: "The run failed", says: { score: 0 } },
    { label: "The run was good", says: { score: 1 } },
  ];
}
