import type { PagedEvent } from "@headwater/model";
import { eventLine, eventTitle } from "@headwater/model";
import type { KeyboardEvent, ReactNode } from "react";
import { Link } from "wouter";
import { Marked } from "../parts/marked.tsx";
import type { RunView } from "../url/run-url.ts";
import { EventMarks, StepNumber } from "./event-link.tsx";
import { selecting, useRun } from "./run-context.ts";

const NEIGHBOURS: Record<string, "nextElementSibling" | "previousElementSibling"> = {
  ArrowDown: "nextElementSibling",
  j: "nextElementSibling",
  ArrowUp: "previousElementSibling",
  k: "previousElementSibling",
};

interface Props {
  event: PagedEvent;
  /** What else choosing it changes. The arrow keys then move the focus, and not the selection. */
  opens?: RunView;
  before?: ReactNode;
  children?: ReactNode;
}

/** A row of `PagedEvents`. */
export function EventRow({ event, opens, before, children }: Props): ReactNode {
  const { view, href, go } = useRun();

  function move(press: KeyboardEvent): void {
    if (!(press.key in NEIGHBOURS) || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    const next = press.currentTarget.parentElement?.[NEIGHBOURS[press.key]]?.querySelector("a");
    if (!next?.dataset.event) return;
    next.focus();
    if (!opens) go(selecting(next.dataset.event, view), { replace: view.event !== undefined });
  }

  return (
    <Link
      className="event-row row"
      href={href({ ...selecting(event.id, view), ...opens })}
      aria-current={event.id === view.event || undefined}
      data-event={event.id}
      onKeyDown={move}
    >
      {before}
      <StepNumber event={event} />
      <strong className="clip">{eventTitle(event)}</strong>
      <span className="line clip muted">
        {event.match?.excerpt ? <Marked text={event.match.excerpt} value={event.match.text} /> : eventLine(event)}
      </span>
      <EventMarks event={event} />
      {children}
    </Link>
  );
}
