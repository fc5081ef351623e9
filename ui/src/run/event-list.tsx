import { plural } from "@headwater/model";
import { type ReactNode, useDeferredValue } from "react";
import { useEventPage } from "../api/windows.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventRow } from "./event-row.tsx";
import { PagedEvents } from "./paged-events.tsx";
import { useRun } from "./run-context.ts";

/** Every event, with the containers and plumbing that the graph leaves out. */
export function EventList(): ReactNode {
  const { report, view, go } = useRun();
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
        <span className="muted">{found.data && plural(found.data.total, "event")}</span>
      </div>
      <Loaded query={found} what="the events">
        {({ total }) => (
          <PagedEvents key={text} label="Events" query={{ text }} total={found.isPlaceholderData ? 0 : total}>
            {(event) => <EventRow event={event} opens={{ panel: "inspect", mark: view.find }} />}
          </PagedEvents>
        )}
      </Loaded>
    </>
  );
}
