import type { Horizon } from "@headwater/model";
import { rounded } from "../../common/numbers.ts";
import { push, UndoableMap } from "../../common/undo.ts";
import { inOrder, type Survey } from "../../link/surveys.ts";
import { isStrong } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";

export interface Coverage {
  action: Event;
  validation: Event;
  steps: number;
  edges: number;
}

/** For each action that some validation depends on: the first such validation, and how far off it is. In no order. */
export const coverageOf: Survey<Coverage[]> = (events) => {
  const found: Coverage[] = [];
  const edgesFrom = new UndoableMap<Event, number>();
  events.each((validation) => {
    if (validation.kind !== "validation") return;
    // What an earlier validation covers, it covers with all its causes.
    const covered = new Set([validation]);
    for (const { causes } of covered)
      for (const edge of causes) if (isStrong(edge) && !edgesFrom.has(edge.from)) covered.add(edge.from);
    edgesFrom.set(validation, 0);
    for (const event of inOrder([...covered]).reverse()) {
      const edges = edgesFrom.get(event) ?? 0;
      if (event.kind === "tool")
        push(found, { action: event, validation, edges, steps: (validation.step ?? 0) - (event.step ?? 0) });
      for (const { from } of event.causes.filter((edge) => isStrong(edge) && covered.has(edge.from)))
        edgesFrom.set(from, Math.min(edgesFrom.get(from) ?? Infinity, edges + (event.requestedBy === from ? 0 : 1)));
    }
  });
  return found;
};

type Spread = NonNullable<Horizon["validationDistance"]>["steps"];

/** The mean weighs each action by 1 + its descendants, as a late check of a step that much rests on costs more. */
export function spreadOf(all: Coverage[], unit: "steps" | "edges", descendants: Uint32Array): Spread {
  const sorted = all.map((covered) => covered[unit]).sort((a, b) => a - b);
  const quantile = (share: number): number => {
    const place = (sorted.length - 1) * share;
    return rounded(sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]));
  };
  const total = (value: (covered: Coverage) => number): number =>
    all.reduce((sum, covered) => sum + value(covered) * (1 + descendants[covered.action.index]), 0);
  return {
    median: quantile(0.5),
    p90: quantile(0.9),
    weightedMean: rounded(total((covered) => covered[unit]) / total(() => 1)),
    max: quantile(1),
  };
}
