import { capitalized, laneOf, type Timeline } from "@headwater/model";
import type { ReactNode } from "react";
import { EventRow } from "../run/event-row.tsx";
import { PagedEvents } from "../run/paged-events.tsx";
import { useRun } from "../run/run-context.ts";
import { duration, moment } from "../words/format.ts";

/** Every step. The list follows the selection, or else the part of the timeline that is shown. */
export function StepRows({ timeline: { timed, marks } }: { timeline: Timeline }): ReactNode {
  const { report, totals, selected, awaitsSelection } = useRun();
  const { start } = report.run;
  const step = awaitsSelection ? undefined : (selected?.step ?? marks[0]?.event.step);
  return (
    <PagedEvents label="Steps in order" query={{ steps: true }} total={totals.steps} reveal={step && step - 1}>
      {(event) => (
        <EventRow
          event={event}
          before={
            <>
              {timed && start && (
                <span className="figure muted" title={moment(event.start)}>
                  +{duration(start, event.start)}
                </span>
              )}
              <span className="lane-name muted">{capitalized(laneOf(event))}</span>
            </>
          }
        >
          {timed && (
            <span className="figure muted" title="How long it took">
              {event.end !== event.start &&
                `${event.inferred?.includes("time") ? "~" : ""}${duration(event.start, event.end)}`}
            </span>
          )}
        </EventRow>
      )}
    </PagedEvents>
  );
}
