import { laneOf, type Timeline } from "@headwater/model";
import type { KeyboardEvent, ReactNode } from "react";
import { Link } from "wouter";
import { EventMarks, StepNumber } from "../run/event-link.tsx";
import { PagedEvents } from "../run/paged-events.tsx";
import { selecting, useRun } from "../run/run-context.ts";
import { eventLine, eventTitle } from "../words/events.ts";
import { capitalised, duration, moment } from "../words/format.ts";

const NEIGHBOURS: Record<string, "nextElementSibling" | "previousElementSibling"> = {
  ArrowDown: "nextElementSibling",
  j: "nextElementSibling",
  ArrowUp: "previousElementSibling",
  k: "previousElementSibling",
};

/** Every step. The list follows the selection, or else the part of the timeline that is shown. */
export function StepRows({ timeline: { timed, marks } }: { timeline: Timeline }): ReactNode {
  const { report, totals, view, selected, href, go } = useRun();
  const { start } = report.run;
  const step = selected?.step ?? marks[0]?.event.step;

  function move(press: KeyboardEvent): void {
    if (!(press.key in NEIGHBOURS) || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    const next = press.currentTarget.parentElement?.[NEIGHBOURS[press.key]]?.querySelector("a");
    if (!next?.dataset.event) return;
    next.focus();
    go(selecting(next.dataset.event, view), { replace: selected !== undefined });
  }

  return (
    <PagedEvents label="Steps in order" query={{ steps: true }} total={totals.steps} reveal={step && step - 1}>
      {(event) => (
        <Link
          className="event-row row"
          href={href(selecting(event.id, view))}
          aria-current={event.id === view.event || undefined}
          data-event={event.id}
          onKeyDown={move}
        >
          {timed && start && (
            <span className="figure muted" title={moment(event.start)}>
              +{duration(start, event.start)}
            </span>
          )}
          <span className="lane-name muted">{capitalised(laneOf(event))}</span>
          <StepNumber event={event} />
          <strong className="clip">{eventTitle(event)}</strong>
          <span className="line clip muted">{eventLine(event)}</span>
          <EventMarks event={event} />
          {timed && (
            <span className="figure muted" title="How long it took">
              {event.end !== event.start &&
                `${event.inferred?.includes("time") ? "~" : ""}${duration(event.start, event.end)}`}
            </span>
          )}
        </Link>
      )}
    </PagedEvents>
  );
}
