import { walk } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import type { Edge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";

const QUALIFYING = new Set(["authority", "lineage", "evidence"]);

/**
 * A slice must not show a success and hide what qualifies it: the intent, leases and approvals that bore on it, lapsed
 * or refused ones too; its earlier attempts; and what found fault with it. Few events have any, so they are listed
 * once. The function gives those of a selection, and may repeat them.
 */
export function qualifiersIn(run: Run): (isSelected: (event: Event) => boolean) => Event[] {
  const { authority, repeats } = run;
  const pairs: { of: Event; qualifier: Event }[] = [];
  const add = (of: Event, qualifier: Event | undefined): unknown => qualifier && pairs.push({ of, qualifier });
  for (const [action, { intent, asked, permission }] of authority.standings) {
    if (action.effect) for (const grant of [intent, asked?.approval, permission?.lease?.event]) add(action, grant);
  }
  for (const [repeat, { of }] of repeats) add(repeat, of);
  for (const { from, to, kind, relation } of run.edges()) {
    if (relation === "opposes") add(to, from);
    if (QUALIFYING.has(kind) && (to.status === "error" || to.kind === "recovery" || relation === "refutes"))
      add(from, to);
  }
  const leadingBack = run.edges().filter(leadsBack);

  return (isSelected) => {
    const starts = leadingBack.filter(({ to }) => isSelected(to)).map(({ from }) => from);
    return pairs
      .filter(({ of }) => isSelected(of))
      .map(({ qualifier }) => qualifier)
      .concat(walk(run, starts, "causes", leadsBack).events);
  };
}

function leadsBack({ kind }: Edge): boolean {
  return kind === "authority" || kind === "lineage";
}
