import { ATTR } from "@headwater/model";
import Heap from "tinyqueue";
import { compare } from "../../common/collections.ts";
import { Groups } from "../../common/groups.ts";
import { type Event, hasRealTime } from "../../read/event.ts";
import { CLOCK_TOLERANCE } from "../../read/events/record-gaps.ts";
import type { Link } from "../../read/link.ts";

/**
 * Asked of each event in turn, gives those whose results have arrived since the one before. A result arrives when its
 * event has ended, or is known to have been seen, and never before the work inside it.
 */
export function arrivals(events: Event[], links: Link[]): (next: Event) => Event[] {
  const lastInside = events.map((event) => event.index);
  for (const { index, parent } of events.toReversed()) {
    if (parent && !returnedBefore(parent, events[lastInside[index]]))
      lastInside[parent.index] = Math.max(lastInside[parent.index], lastInside[index]);
  }
  const doneAfter = new Groups(events.length, events, (event) => lastInside[event.index]);
  const causes = new Groups(events.length, links, (link) => link.to.index);
  const isPending = new Uint8Array(events.length);
  const byEnd = new Heap<{ end: bigint; done: Event }>(
    [],
    (a, b) => compare(a.end, b.end) || a.done.index - b.done.index,
  );
  const innerFirst = (a: Event, b: Event): number => lastInside[a.index] - lastInside[b.index] || b.index - a.index;

  let arrived: Event[] = [];
  const arrive = (done: Event): void => {
    if (isPending[done.index]) arrived.push(done);
    isPending[done.index] = 0;
  };
  const leave = (done: Event): void => {
    isPending[done.index] = 1;
    byEnd.push({ end: earliestEnd(done), done });
  };
  const arriveAsCause = ({ from }: Link): void => arrive(from);

  return (event) => {
    arrived = [];
    if (event.index > 0) doneAfter.forEach(event.index - 1, leave);
    causes.forEach(event.index, arriveAsCause);
    for (let next = byEnd.peek(); next && next.end <= event.start; next = byEnd.peek()) {
      arrive(next.done);
      byEnd.pop();
    }
    return arrived.length > 1 ? arrived.sort(innerFirst) : arrived;
  };
}

/** A call that starts a sub-agent in the background returns while that still works. */
function returnedBefore(call: Event, inside: Event): boolean {
  const hasOwnEnd = call.kind === "tool" && hasRealTime(call) && call.span.attributes[ATTR.inventedTime] === undefined;
  return hasOwnEnd && call.end + CLOCK_TOLERANCE < inside.start;
}

function earliestEnd(event: Event): bigint {
  if (!hasRealTime(event) || event.kind === "input") return 0n;
  // Our own SDK reads one precise clock.
  return event.span.attributes[ATTR.stream] === undefined ? event.end - CLOCK_TOLERANCE : event.end;
}
