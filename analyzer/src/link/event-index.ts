import type { Stream } from "../common/flow.ts";
import { isSettling } from "../common/flow.ts";
import { push, UndoableMap, UndoableSet } from "../common/undo.ts";
import type { Event } from "../read/event.ts";
import { isStep } from "../read/event.ts";
/** Lists that spare the floors above a look at every event. */
export interface EventIndex {
  steps: Event[];
  effects: Event[];
  errors: Event[];
  byKind: Map<Event["kind"], Event[]>;
  traceIds: Set<string>;
  /** How many events every pass has settled. */
  settled: number;
}

/** The last pass of all. */
export function indexEvents(events: Stream<Event>): EventIndex {
  const byKind = new UndoableMap<Event["kind"], Event[]>();
  const index: EventIndex = { steps: [], effects: [], errors: [], byKind, traceIds: new UndoableSet(), settled: 0 };
  events.each((event) => {
    if (isStep(event)) push(index.steps, event);
    if (event.effect) push(index.effects, event);
    if (event.status === "error") push(index.errors, event);
    byKind.append(event.kind, event);
    index.traceIds.add(event.span.traceId);
    if (isSettling()) index.settled++;
  });
  return index;
}

/** The events of several lists, each once and in the run's order. */
export function inOrder(lists: Event[][]): Event[] {
  const filled = lists.filter(({ length }) => length > 0);
  if (filled.length <= 1) return filled[0] ?? [];
  const all = filled[0].concat(...filled.slice(1)).sort((a, b) => a.index - b.index);
  return all.filter((event, at) => event !== all[at - 1]);
}
