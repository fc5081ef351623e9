import { FAILURE_CLASSES, type FailureClass, type NewAnnotation, type RunEvent } from "@headwater/model";
import type { ReactNode } from "react";
import { useName, useTypesName } from "../api/annotations.ts";
import { useRun } from "./run-context.ts";
import type { Draft } from "./use-draft.ts";

type Verdict = { label: string; says: Pick<NewAnnotation, "event" | "cause" | "score"> };

export function AnnotationForm({ event, draft }: { event?: RunEvent; draft: Draft }): ReactNode {
  const { typed, field } = draft;
  const verdicts = useVerdicts(event);
  const name = field("by", useName());
  const typesName = useTypesName();
  const verdict = verdicts.find(({ label }) => label === typed.verdict);

  function send(): void {
    const kind = (verdict?.says.cause && (typed.class as FailureClass)) || undefined;
    draft.save({
      by: name.value,
      event: event?.id,
      note: typed.note?.trim() || undefined,
      class: kind,
      ...verdict?.says,
    });
  }

  return (
    <form
      className="annotation-form"
      onSubmit={(sent) => {
        sent.preventDefault();
        send();
      }}
    >
      {typesName && (
        <label>
          Your name
          <input type="text" required maxLength={200} {...name} />
        </label>
      )}
      <label>
        Verdict
        <select {...field("verdict")}>
          <option value="">None: only a note</option>
          {verdicts.map((offered) => (
            <option key={offered.label}>{offered.label}</option>
          ))}
        </select>
      </label>
      {verdict?.says.cause && (
        <label>
          What went wrong
          <select {...field("class")}>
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
        <textarea rows={2} required={!verdict} maxLength={10_000} {...field("note")} />
      </label>
      {draft.error && (
        <p className="notice" data-tone="bad" role="alert">
          That was not saved. {draft.error}
        </p>
      )}
      <p className="row">
        <button
          type="submit"
          className="primary"
          disabled={draft.isSaving}
          onClick={(click) => click.detail > 1 && click.preventDefault()}
        >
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
