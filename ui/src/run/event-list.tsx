import { type ReactNode, useDeferredValue } from "react";
import { Link } from "wouter";
import { useEventPage } from "../api/windows.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Loaded } from "../parts/states.tsx";
import { eventLine, eventTitle } from "../words/events.ts";
import { count } from "../words/format.ts";
import { EventMarks, StepNumber } from "./event-link.tsx";
import { PagedEvents } from "./paged-events.tsx";
import { selecting, useRun } from "./run-context.ts";

/** Every event, with the containers and plumbing that the graph leaves out. */
export function EventList(): ReactNode {
  const { report, view, href, go } = useRun();
  const text = useDeferredValue(view.find);
  const found = useEventPage(report, { text, limit: 1 });
  return (
    <>
      <div className="toolbar">
        <SearchBox
          label="Search names and previews"
          value={view.find}
          onChange={(find, replace) => go({ find }, { replace })}
        />
        <span className="muted">{found.data && count(found.data.total, "event")}</span>
      </div>
      <Loaded query={found} what="the events">
        {({ total }) => (
          <PagedEvents key={text} label="Events" query={{ text }} total={found.isPlaceholderData ? 0 : total}>
            {(event) => (
              <Link
                className="event-row row"
                href={href({ ...selecting(event.id, view), panel: "inspect", mark: view.find })}
                aria-current={event.id === view.event || undefined}
              >
                <StepNumber event={event} />
                <strong className="clip">{eventTitle(event)}</strong>
                <span className="line clip muted">{eventLine(event)}</span>
                <EventMarks event={event} />
              </Link>
            )}
          </PagedEvents>
        )}
      </Loaded>
    </>
  );
}
