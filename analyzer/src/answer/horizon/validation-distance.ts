import type { Horizon } from "@headwater/model";
import { rounded } from "../../common/numbers.ts";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { isStrong } from "../../read/link.ts";

export interface Coverage {
  action: Event;
  validation: Event;
  steps: number;
  edges: number;
}

/** For each action that some validation depends on: the first such validation, and how far off it is. */
export function coverageOf({ events, steps }: Run): Coverage[] {
  if (!steps.some(({ kind }) => kind === "validation")) return [];
  const first = new Map<Event, { validation: Event; edges: number }>();
  for (const event of events.toReversed()) {
    for (const { to } of event.consequences.filter(isStrong)) {
      const next = to.kind === "validation" ? { validation: to, edges: 0 } : first.get(to);
      if (!next) continue;
      const edges = next.edges + (to.requestedBy === event ? 0 : 1);
      const best = first.get(event);
      if (!best || (next.validation.index - best.validation.index || edges - best.edges) < 0)
        first.set(event, { validation: next.validation, edges });
    }
  }
  return steps.flatMap((action) => {
    const found = action.kind === "tool" ? first.get(action) : undefined;
    return found ? { action, ...found, steps: (found.validation.step ?? 0) - (action.step ?? 0) } : [];
  });
}

type Spread = NonNullable<Horizon["validationDistance"]>["steps"];

/** The mean weighs each action by 1 + its descendants, as a late check of a step that much rests on costs more. */
export function spreadOf(coverage: Coverage[], unit: "steps" | "edges", descendants: Uint32Array): Spread {
  const sorted = coverage.map((covered) => covered[unit]).sort((a, b) => a - b);
  const quantile = (share: number): number => {
    const place = (sorted.length - 1) * share;
    return rounded(sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]));
  };
  const total = (value: (covered: Coverage) => number): number =>
    coverage.reduce((sum, covered) => sum + value(covered) * (1 + descendants[covered.action.index]), 0);
  return {
    median: quantile(0.5),
    p90: quantile(0.9),
    weightedMean: rounded(total((covered) => covered[unit]) / total(() => 1)),
    max: quantile(1),
  };
}
