import type { Event } from "../../read/event.ts";
import { isStrong } from "../../read/link.ts";
import type { Graph } from "./graph.ts";

/**
 * For each of `events`, which are in order, the edges on the longest strong path to it that stays among them. A model call and the
 * tool call that it asked for are one step.
 */
export function depths(graph: Graph, events: Event[]): number[] {
  const first = events[0]?.index ?? 0;
  // By index from the first, and with holes where they are not neighbours.
  const depthAt: number[] = [];
  const { links, offsets } = graph;
  return events.map((event) => {
    let depth = 0;
    for (let at = offsets[event.index]; at < offsets[event.index + 1]; at++) {
      const link = links[at];
      const before = isStrong(link) && link.from.index >= first ? depthAt[link.from.index - first] : undefined;
      if (before !== undefined) depth = Math.max(depth, before + (link.from === event.requestedBy ? 0 : 1));
    }
    depthAt[event.index - first] = depth;
    return depth;
  });
}

export function greatest(numbers: Iterable<number>): number {
  let most = 0;
  for (const number of numbers) most = Math.max(most, number);
  return most;
}
