import { append } from "@headwater/model";
import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { type Event, parentIdOf } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { spanKey } from "./distinct-spans.ts";

/**
 * Sets each event's parent, so that they form a forest whatever the spans claimed, and moves an event that
 * started "before" its parent to just after it.
 */
export function linkParents(events: Stream<Event>, bySpan: Map<string, Event>, gaps: Gaps): Stream<Event> {
  events.inBatches((batch) => {
    let latest: { traceId: string; id: string; parent?: Event } | undefined;
    for (const event of batch) {
      const { traceId } = event.span;
      const id = parentIdOf(event.span);
      if (id === "") continue;
      if (latest?.id !== id || latest.traceId !== traceId)
        latest = { traceId, id, parent: bySpan.get(spanKey(traceId, id)) };
      if (latest.parent) amend(event, { parent: latest.parent });
      else gaps.add("missing-parent", "The parent span of {n} has not arrived.", event);
    }
  });

  const roots = new UndoableMap<string, Event>();
  events.each((event) => {
    const { signal, traceId, parentSpanId } = event.span;
    if (signal !== "span" || parentSpanId !== "") return;
    const first = roots.get(traceId);
    if (first) gaps.add("several-roots", "{n} each claim to be the root of the same trace.", first, event);
    else roots.set(traceId, event);
  });

  return events.map((batch) => (batch.some(precedesParent) ? parentsFirst(breakCycles(batch, gaps)) : batch), {
    tiedTo: ({ parent }) => parent?.ordinal,
  });
}

const precedesParent = ({ parent, ordinal }: Event): boolean => parent !== undefined && parent.ordinal >= ordinal;

function breakCycles(events: Event[], gaps: Gaps): Event[] {
  const reachedFrom = new Map<Event, Event>();
  for (const first of events.filter(precedesParent)) {
    let event: Event | undefined = first;
    for (; event && !reachedFrom.has(event); event = event.parent) reachedFrom.set(event, first);
    if (!event || reachedFrom.get(event) !== first || !event.parent) continue;
    amend(event, { parent: undefined });
    gaps.add("parent-cycle", "{n} turned out to be its own ancestor, and is shown as a root.", event);
  }
  return events;
}

function parentsFirst(events: Event[]): Event[] {
  const ordered = new Set<Event>();
  const early = new Map<Event, Event[]>();
  for (const event of events) {
    if (event.parent && event.parent.ordinal >= events[0].ordinal && !ordered.has(event.parent)) {
      append(early, event.parent, event);
      continue;
    }
    const ready = [event];
    for (let next = ready.pop(); next; next = ready.pop()) {
      ordered.add(next);
      for (const child of early.get(next)?.reverse() ?? []) ready.push(child);
    }
  }
  return [...ordered];
}
