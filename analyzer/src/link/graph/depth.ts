import type { Event } from "../../read/event.ts";
import { isStrong } from "../../read/link.ts";

/**
 * For each of `events`, which are in order, the edges on the longest strong path to it that stays among them. A model call and the
 * tool call that it asked for are one step.
 */
export function depths(events: Event[]): number[] {
  const first = events[0]?.index ?? 0;
  // By index from the first, and with holes where they are not neighbours.
  const depthAt: number[] = [];
  return events.map((event) => {
    let depth = 0;
    for (const link of event.causes) {
      const before = isStrong(link) && link.from.index >= first ? depthAt[link.from.index - first] : undefined;
      if (before !== undefined) depth = Math.max(depth, before + (link.from === event.requestedBy ? 0 : 1));
    }
    depthAt[event.index - first] = depth;
    return depth;
  });
}
