import { push } from "../../common/undo.ts";
import { isStrong } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import type { Survey } from "../surveys.ts";

/**
 * For each of `events`, which are in order, the edges on the longest strong path to it that stays among them. A model call and the
 * tool call that it asked for are one step.
 */
export function depths(events: Event[]): number[] {
  const first = events[0]?.index ?? 0;
  // By index from the first, and with holes where they are not neighbours.
  const depthAt: number[] = [];
  return events.map(
    (event) =>
      (depthAt[event.index - first] = depthOf(event, ({ index }) =>
        index >= first ? depthAt[index - first] : undefined,
      )),
  );
}

export const runDepth: Survey<{ greatest: number }> = (events) => {
  const depthAt: number[] = [];
  const found = { greatest: 0 };
  const known = ({ index }: Event): number => depthAt[index];
  events.each((event) => (found.greatest = Math.max(found.greatest, push(depthAt, depthOf(event, known)))), found);
  return found;
};

function depthOf(event: Event, known: (cause: Event) => number | undefined): number {
  let depth = 0;
  for (const edge of event.causes) {
    const before = isStrong(edge) ? known(edge.from) : undefined;
    if (before !== undefined) depth = Math.max(depth, before + (edge.from === event.requestedBy ? 0 : 1));
  }
  return depth;
}
