import { capitalized, eventLine, eventTitle, type GraphRow, plural, type RunEvent } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";
import { BlameMarks } from "../run/event-link.tsx";
import { NO_SELECTION, useRun } from "../run/run-context.ts";
import type { RunView } from "../url/run-url.ts";

type Fold = NonNullable<GraphRow["fold"]>;

function holds(first: RunEvent, fold: Fold | undefined, event: RunEvent | undefined): boolean {
  const offset = (event?.step ?? -1) - (first.step ?? 0);
  return offset >= 0 && offset < (fold?.steps ?? 0);
}

export function rowName({ event, fold }: Pick<GraphRow, "event" | "fold">): string {
  return fold ? `${fold.unit} ${event[fold.unit]}` : `step ${event.step}`;
}

/** Opens or closes a fold. The selection would hold its fold open, so closing that one clears it. */
export function toggling({ event, fold }: GraphRow, view: RunView, selected: RunEvent | undefined): RunView {
  const others = view.unfold?.split(",").filter((step) => step !== `${event.step}`) ?? [];
  return {
    ...(holds(event, fold, selected) && NO_SELECTION),
    unfold: (fold?.open ? others : [...others, event.step]).join(","),
    at: event.step,
  };
}

export function FoldLabel({ event, fold }: { event: RunEvent; fold: Fold }): ReactNode {
  const { events } = useRun();
  return (
    <>
      <span aria-hidden="true">{fold.open ? "▾" : "▸"}</span>
      <strong>{capitalized(rowName({ event, fold }))}</strong>
      <span className="step">
        steps {event.step}–{(event.step ?? 0) + fold.steps - 1}
      </span>
      {!fold.open && (
        <>
          <span className="line clip">{eventLine(event) || eventTitle(event)}</span>
          <span className="marks">
            {fold.effects > 0 && <Badge tone="effect">{plural(fold.effects, "effect")}</Badge>}
            {fold.errors > 0 && <Badge tone="bad">{plural(fold.errors, "error")}</Badge>}
            <BlameMarks is={(id) => holds(event, fold, events.get(id))} />
          </span>
        </>
      )}
    </>
  );
}
