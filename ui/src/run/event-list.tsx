import { type ReactNode, useDeferredValue, useMemo } from "react";
import { Link } from "wouter";
import { SearchBox } from "../parts/search-box.tsx";
import { VirtualRows } from "../parts/virtual-rows.tsx";
import { eventLine, eventTitle } from "../words/events.ts";
import { count } from "../words/format.ts";
import { EventMarks, StepNumber } from "./event-link.tsx";
import { useRun } from "./run-context.ts";

/** Every event, with the containers and plumbing that the graph leaves out. */
export function EventList(): ReactNode {
  const { report, view, href, go } = useRun();
  const wanted = useDeferredValue(view.find?.toLowerCase());
  const rows = useMemo(() => {
    if (!wanted) return report.events;
    return report.events.filter((event) =>
      `${event.step ?? event.kind} ${eventTitle(event)} ${eventLine(event)}`.toLowerCase().includes(wanted),
    );
  }, [report, wanted]);
  return (
    <>
      <div className="toolbar">
        <SearchBox
          label="Search names and previews"
          value={view.find}
          onChange={(find, replace) => go({ find }, { replace })}
        />
        <span className="muted">{count(rows.length, "event")}</span>
      </div>
      <VirtualRows label="Events" rows={rows} rowHeight={30}>
        {(event) => (
          <Link className="event-row row" href={href({ event: event.id, panel: "inspect", mark: view.find })}>
            <StepNumber event={event} />
            <strong className="clip">{eventTitle(event)}</strong>
            <span className="line clip muted">{eventLine(event)}</span>
            <EventMarks event={event} />
          </Link>
        )}
      </VirtualRows>
    </>
  );
}
