import { type PagedEvent, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { useEventPage, useEventSearch } from "../api/windows.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { EventRow } from "./event-row.tsx";
import { PagedEvents } from "./paged-events.tsx";
import { useRun } from "./run-context.ts";
import { Tick } from "./tick.tsx";

/** Every step, or those that hold a text or failed. */
export function StepList(): ReactNode {
  const { report, totals, view, go } = useRun();
  const steps = !view.spans && totals.steps > 0;
  const text = view.find?.trim();
  const query = { steps, text, failed: view.failed };
  const found = useEventSearch(report, query);
  const chosen = useEventPage(report, found.data && view.event && !text ? { ...query, id: view.event } : undefined);
  const noun = steps ? "step" : "event";
  return (
    <section className="step-list" aria-label="Steps" aria-busy={found.isPending}>
      <div className="toolbar">
        <SearchBox label="Search this run" value={view.find} onChange={(find, replace) => go({ find }, { replace })} />
        <Tick choice="failed" label="Failed only" />
        {totals.steps > 0 && totals.events > totals.steps && (
          <Tick
            choice="spans"
            label="All spans"
            hint="Also list the spans that are not steps, such as rounds and HTTP requests"
          />
        )}
        <span className="muted push" role="status">
          {found.data && plural(found.data.total, noun)}
        </span>
      </div>
      <Loaded query={found} what={text ? "the matches" : `the ${noun}s`}>
        {({ total }) =>
          total === 0 ? (
            <Empty title={text ? `No ${view.failed ? "failed " : ""}${noun} holds “${text}”` : `No ${noun} failed`}>
              {text && "The search reads every name, message, argument and result in full."}
            </Empty>
          ) : (
            <PagedEvents
              key={JSON.stringify(query)}
              label="Events"
              query={query}
              total={total}
              reveal={chosen.isPlaceholderData ? undefined : chosen.data?.place}
            >
              {(event: PagedEvent) => (
                <EventRow event={event} opens={text ? { panel: "inspect", mark: event.match?.text } : undefined} />
              )}
            </PagedEvents>
          )
        }
      </Loaded>
    </section>
  );
}
