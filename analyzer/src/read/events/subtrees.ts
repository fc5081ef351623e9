import { reconsider, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import type { Event } from "../event.ts";

interface Subtrees {
  has(event: Event): boolean;
  /** For `PassOptions`. */
  tiedTo(event: Event): number | undefined;
}

/**
 * For a pass that works from children up to their parents, and so must have a subtree in one batch. `rootOf` is asked
 * of each event that is in none yet, and gives the root of one that starts there: the event, or its parent.
 */
export function subtreesOf(events: Stream<Event>, rootOf: (event: Event) => Event | undefined): Subtrees {
  const roots = new UndoableMap<Event | undefined, Event>();
  const lastOrdinal = new UndoableMap<Event, number>();
  events.each((event) => {
    const root = roots.get(event.parent) ?? rootOf(event);
    if (!root) return;
    roots.set(event, root);
    lastOrdinal.set(root, Math.max(event.ordinal, lastOrdinal.get(root) ?? 0));
    reconsider(root);
  });
  return { has: (event) => roots.has(event), tiedTo: (event) => lastOrdinal.get(event) };
}
