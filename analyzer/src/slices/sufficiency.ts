import type { Event } from "../events/event.ts";
import type { Link } from "../graph/link.ts";
import type { Run } from "../run.ts";

const QUALIFYING = new Set(["authority", "lineage", "evidence"]);

/**
 * A slice must not show a success and hide what qualifies it. Gives the events outside `selected` that do: the intent,
 * leases and approvals that bore on it, lapsed or refused ones too; its earlier attempts; and what found fault with it.
 */
export function qualifiers({ graph, authority, repeats }: Run, selected: Set<Event>): Set<Event> {
  const found = new Set<Event>();
  const add = (event: Event | undefined): unknown => event && !selected.has(event) && found.add(event);
  const starts: Event[] = [];
  for (const event of selected) {
    const standing = event.effect && authority.standings.get(event);
    if (standing)
      for (const grant of [standing.intent, standing.approval, standing.permission?.lease?.event]) add(grant);
    add(repeats.get(event)?.of);
    for (const link of graph.into(event)) {
      if (link.relation === "opposes") add(link.from);
      if (leadsBack(link)) starts.push(link.from);
    }
    for (const { to, kind, relation } of graph.outOf(event)) {
      if (QUALIFYING.has(kind) && (to.status === "error" || to.kind === "recovery" || relation === "refutes")) add(to);
    }
  }
  for (const event of graph.walk(starts, "causes", leadsBack).keys()) add(event);
  return found;
}

function leadsBack({ kind }: Link): boolean {
  return kind === "authority" || kind === "lineage";
}
