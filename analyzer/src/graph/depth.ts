import type { Event } from "../events/event.ts";
import type { Graph } from "./graph.ts";
import { isStrong } from "./link.ts";

/**
 * For each of `events`, the edges on the longest strong path to it that stays among them. A model call and the
 * tool call that it asked for are one step.
 */
export function depths(graph: Graph, events: Event[]): number[] {
  const depthAt = new Map<number, number>();
  return events.map((event) => {
    let depth = 0;
    for (const link of graph.into(event)) {
      const before = isStrong(link) ? depthAt.get(link.from.index) : undefined;
      if (before !== undefined) depth = Math.max(depth, before + (link.from === event.requestedBy ? 0 : 1));
    }
    depthAt.set(event.index, depth);
    return depth;
  });
}

export function greatest(numbers: Iterable<number>): number {
  let most = 0;
  for (const number of numbers) most = Math.max(most, number);
  return most;
}
