import { append } from "@headwater/model";
import { type Event, parentIdOf } from "../event.ts";
import type { Gaps } from "../gaps.ts";

/**
 * Sets each event's parent, so that they form a forest whatever the spans claimed, and moves an event that
 * started "before" its parent to just after it.
 */
export function linkParents(events: Event[], parentOf: (event: Event) => Event | undefined, gaps: Gaps): Event[] {
  const roots = new Map<string, Event[]>();
  for (const event of events) {
    if (parentIdOf(event.span) !== "") {
      event.parent = parentOf(event);
      if (!event.parent) gaps.add("missing-parent", "The parent span of {n} has not arrived.", event);
    } else if (event.span.signal === "span") append(roots, event.span.traceId, event);
  }
  for (const rivals of roots.values()) {
    if (rivals.length === 1) continue;
    for (const root of rivals) gaps.add("several-roots", "{n} each claim to be the root of the same trace.", root);
  }
  for (let place = 0; place < events.length; place++) events[place].index = place;
  if (events.every(({ parent, index }) => !parent || parent.index < index)) return events;
  breakParentCycles(events, gaps);
  return parentsFirst(events);
}

function breakParentCycles(events: Event[], gaps: Gaps): void {
  const reachedFrom = new Map<Event, Event>();
  for (const first of events) {
    let event: Event | undefined = first;
    for (; event && !reachedFrom.has(event); event = event.parent) reachedFrom.set(event, first);
    if (!event || reachedFrom.get(event) !== first || !event.parent) continue;
    event.parent = undefined;
    gaps.add("parent-cycle", "{n} turned out to be its own ancestor, and is shown as a root.", event);
  }
}

function parentsFirst(events: Event[]): Event[] {
  const ordered = new Set<Event>();
  const early = new Map<Event, Event[]>();
  for (const event of events) {
    if (event.parent && !ordered.has(event.parent)) {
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
