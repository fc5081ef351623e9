import { InputError, type Lane, laneOf, type RunEvent, type Timeline, type TimelineQuery } from "@headwater/model";
import { count } from "../../common/collections.ts";
import { tally } from "./tally.ts";
import type { Axis } from "./time-axis.ts";

/** A lane is cut into this many slots, and the steps that begin in one slot share a mark. */
const SLOTS = 100;
/** With this few in range, every step has a mark of its own. */
const FEW = 150;
const MOST_FOLDS = 100;
const TICKS = [0, 1 / 3, 2 / 3, 1];

export function timeline(steps: RunEvent[], axis: Axis, timed: boolean, query: TimelineQuery): Timeline {
  const { from = 0, to = 1, event } = query;
  if (from >= to) throw new InputError('"from" must be less than "to".');
  const inRange = (span: { from: number; to: number }): boolean => span.to >= from && span.from <= to;
  const apart = count(axis.spans, inRange) <= FEW;
  const groups = new Map<string, { lane: Lane; from: number; to: number; steps: RunEvent[] }>();
  axis.spans.forEach((span, at) => {
    if (!inRange(span)) return;
    const step = steps[at];
    const lane = laneOf(step);
    const slot = Math.floor((Math.max(0, span.from - from) / (to - from)) * SLOTS);
    const key = apart || step.id === event ? step.id : `${lane} ${slot}`;
    const group = groups.get(key) ?? { lane, ...span, steps: [] };
    group.from = Math.min(group.from, span.from);
    group.to = Math.max(group.to, span.to);
    group.steps.push(step);
    groups.set(key, group);
  });
  const folds = axis.folds.filter(inRange);
  return {
    timed,
    estimatedSteps: count(steps, (step) => step.inferred?.includes("time")),
    marks: [...groups.values()].map((group) => ({
      ...group,
      ...tally(group.steps),
      event: group.steps[0],
      lastStep: group.steps.at(-1)?.step ?? 0,
    })),
    folds: folds.sort((a, b) => b.ms - a.ms).slice(0, MOST_FOLDS),
    totalFolds: folds.length,
    ticks: TICKS.map((share) => Math.min(to, from + share * (to - from))).map((at) => ({
      at,
      value: axis.valueAt(at),
    })),
  };
}
