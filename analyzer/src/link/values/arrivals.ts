import { ATTR, append } from "@headwater/model";
import Heap from "tinyqueue";
import { compare } from "../../common/collections.ts";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { type Event, hasRealTime, isFromSdk, isStep } from "../../read/event.ts";
import { CLOCK_TOLERANCE } from "../../read/events/record-gaps.ts";
import { subtreesOf } from "../../read/events/subtrees.ts";

/** A step that gives the agent something. */
const isSource = (event: Event): boolean => isStep(event) && event.kind !== "model" && event.kind !== "output";

/** For each finished step that has work inside it, the index of the last of that work. */
export function lastWorkInside(events: Stream<Event>): Map<Event, number> {
  const holderOf = ({ parent }: Event): Event | undefined =>
    parent && isSource(parent) && parent.status !== "running" && parent.status !== "waiting" ? parent : undefined;
  if (!events.mayHave(holderOf)) return new Map();
  const work = subtreesOf(events, holderOf);
  const lastInside = new UndoableMap<Event, number>();
  const gather = (batch: Event[]): void => {
    for (const event of batch.toReversed()) {
      const [{ parent }, last] = [event, lastInside.get(event) ?? event.index];
      if (parent && work.has(event) && !returnedBefore(parent, events.items[last]))
        lastInside.set(parent, Math.max(lastInside.get(parent) ?? parent.index, last));
    }
  };
  events.inBatches(gather, { tiedTo: work.tiedTo });
  return lastInside;
}

/** A result arrives when its event has ended, or is known to have been seen, and never before the work inside it. */
export class Arrivals {
  /** By the index of the last work inside them. */
  private readonly working = new Map<number, Event[]>();
  private readonly pending = new Set<Event>();
  private readonly byEnd = new Heap<{ end: bigint; done: Event }>(
    [],
    (a, b) => compare(a.end, b.end) || a.done.index - b.done.index,
  );

  constructor(private readonly lastInside: Map<Event, number>) {}

  /** Asked of each event in turn, gives the sources whose results have arrived since the one before. */
  before(event: Event): Event[] {
    const { working, pending, byEnd } = this;
    for (const done of working.get(event.index - 1) ?? []) {
      pending.add(done);
      byEnd.push({ end: earliestEnd(done), done });
    }
    working.delete(event.index - 1);
    if (isSource(event)) append(working, this.lastOf(event), event);

    const arrived: Event[] = [];
    for (const { from } of event.causes) if (pending.delete(from)) arrived.push(from);
    for (let next = byEnd.peek(); next && next.end <= event.start; next = byEnd.peek()) {
      if (pending.delete(next.done)) arrived.push(next.done);
      byEnd.pop();
    }
    return arrived.length > 1 ? arrived.sort((a, b) => this.lastOf(a) - this.lastOf(b) || b.index - a.index) : arrived;
  }

  private lastOf(event: Event): number {
    return this.lastInside.get(event) ?? event.index;
  }
}

/** A call that starts a sub-agent in the background returns while that still works. */
function returnedBefore(call: Event, inside: Event): boolean {
  const hasOwnEnd = call.kind === "tool" && hasRealTime(call) && call.span.attributes[ATTR.inventedTime] === undefined;
  return hasOwnEnd && call.end + CLOCK_TOLERANCE < inside.start;
}

function earliestEnd(event: Event): bigint {
  if (!hasRealTime(event) || event.kind === "input") return 0n;
  // Our own SDK reads one precise clock.
  return isFromSdk(event) ? event.end : event.end - CLOCK_TOLERANCE;
}
