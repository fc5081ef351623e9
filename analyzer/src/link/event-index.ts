import type { Stream } from "../common/flow.ts";
import { isTentative, push, UndoableMap, UndoableSet } from "../common/undo.ts";
import type { Event } from "../read/event.ts";
import { isStep } from "../read/event.ts";
/** Lists that spare the floors above a look at every event. */
export interface EventIndex {
  steps: Event[];
  byKind: Map<Event["kind"], Event[]>;
  traceIds: Set<string>;
  /** How many events every pass has settled. */
  settled: number;
}

/** The last pass of all. */
export function indexEvents(events: Stream<Event>): EventIndex {
  const byKind = new UndoableMap<Event["kind"], Event[]>();
  const index: EventIndex = { steps: [], byKind, traceIds: new UndoableSet(), settled: 0 };
  events.each((event) => {
    if (isStep(event)) push(index.steps, event);
    byKind.append(event.kind, event);
    index.traceIds.add(event.span.traceId);
    if (!isTentative()) index.settled++;
  });
  return index;
}
