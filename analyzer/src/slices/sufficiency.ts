import type { Event } from "../events/event.ts";
import type { Graph } from "../graph/graph.ts";

const QUALIFYING = new Set(["authority", "lineage", "evidence"]);

/**
 * A slice must not show a success and hide what qualifies it. Gives the events outside `selected` that do:
 * its authority, its earlier attempts, and the checks, outcomes and recoveries that found fault with it.
 */
export function qualifiers(graph: Graph, selected: Set<Event>): Event[] {
  const reached = graph.walk(selected, "causes", (link) => QUALIFYING.has(link.kind));
  for (const event of selected) {
    for (const { to, kind, relation } of graph.outOf(event)) {
      if (QUALIFYING.has(kind) && (to.status === "error" || to.kind === "recovery" || relation === "refutes"))
        reached.set(to, undefined);
    }
  }
  return [...reached.keys()].filter((event) => !selected.has(event));
}
