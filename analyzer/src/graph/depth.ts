import type { Event } from "../events/event.ts";
import type { Graph } from "./graph.ts";
import { isStrong } from "./link.ts";

/**
 * For each of `events`, the edges on the longest strong path to it that stays among them. A model call and the
 * tool call that it asked for are one step.
 */
export function depths(graph: Graph, events: Event[]): Map<Event, number> {
  const depthOf = new Map<Event, number>();
  for (const event of events) {
    let depth = 0;
    for (const link of graph.into(event)) {
      const before = depthOf.get(link.from);
      if (before !== undefined && isStrong(link))
        depth = Math.max(depth, before + (link.from === event.requestedBy ? 0 : 1));
    }
    depthOf.set(event, depth);
  }
  return depthOf;
}

export function greatest(numbers: Iterable<number>): number {
  let most = 0;
  for (const number of numbers) most = Math.max(most, number);
  return most;
}
