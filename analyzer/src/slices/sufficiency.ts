import type { Event } from "../events/event.ts";
import type { Run } from "../run.ts";

const QUALIFYING = new Set(["authority", "lineage", "evidence"]);

/**
 * A slice must not show a success and hide what qualifies it. Gives the events outside `selected` that do: the intent,
 * leases and approvals that bore on it, lapsed or refused ones too; its earlier attempts; and what found fault with it.
 */
export function qualifiers({ graph, authority, repeats }: Run, selected: Set<Event>): Event[] {
  const reached = new Set<Event | undefined>(
    graph.walk(selected, "causes", ({ kind }) => kind === "authority" || kind === "lineage").keys(),
  );
  for (const event of selected) {
    const standing = authority.standings.get(event);
    if (standing && event.effect)
      for (const grant of [standing.intent, standing.approval, standing.permission?.lease?.event]) reached.add(grant);
    reached.add(repeats.get(event)?.of);
    for (const { from, relation } of graph.into(event)) if (relation === "opposes") reached.add(from);
    for (const { to, kind, relation } of graph.outOf(event)) {
      if (QUALIFYING.has(kind) && (to.status === "error" || to.kind === "recovery" || relation === "refutes"))
        reached.add(to);
    }
  }
  return [...reached].filter((event): event is Event => event !== undefined && !selected.has(event));
}
