import { type Drift, type DriftQuery, DriftVector, type DriftWindow, groupBy, type RunEvent } from "@headwater/model";
import { maxBy } from "../../common/collections.ts";

type Point = DriftWindow["points"][number];

const WHOLE_UP_TO = 1_000;
const STRETCHES = 200;
/** On each side of the chosen action, so that the arrow keys go from one action to the next. */
const NEIGHBOURS = 25;
const PLOTS = [...DriftVector.keyof().options, "norm"] as const;

/** Thins the series once, for any number of windows. */
export function driftWindows(drift: Drift, steps: RunEvent[]): (query: DriftQuery) => DriftWindow {
  const numbers = new Map(steps.map(({ id, step }) => [id, step]));
  const stepOf = ({ event }: { event: string }): number => numbers.get(event) ?? 0;
  const stretchOf = (step: number): number => Math.floor((step / steps.length) * STRETCHES);
  const points = drift.series.map(({ breaches: _, ...point }, at) => ({
    ...point,
    action: at + 1,
    step: stepOf(point),
  }));
  const kept = new Set(
    points.length <= WHOLE_UP_TO
      ? points
      : [...groupBy(points, ({ step }) => stretchOf(step)).values()].flatMap((some) => shapeOf(some, drift.threshold)),
  );
  const revisionSteps = [...groupBy(drift.revisions.map(stepOf), stretchOf).values()].map(([first]) => first);
  const flaggedStep = drift.flagged ? stepOf(drift.flagged) : undefined;
  return ({ event }) => {
    const centre = points.find((point) => point.event === event)?.action ?? points.length;
    return {
      points: points.filter(
        (point) => kept.has(point) || point.step === flaggedStep || Math.abs(point.action - centre) <= NEIGHBOURS,
      ),
      actions: points.length,
      flaggedStep,
      revisionSteps,
    };
  };
}

/** A stretch's ends, each plot's highest and lowest point in it, and its first and last crossing of the threshold. */
function shapeOf(points: Point[], threshold: number): Point[] {
  const isOver = ({ norm }: Point): boolean => (norm ?? 0) > threshold;
  const crossings = points.filter((point, at) => at > 0 && isOver(point) !== isOver(points[at - 1]));
  const extremes = PLOTS.flatMap((plot) => [1, -1].map((sign) => maxBy(points, (point) => sign * (point[plot] ?? -1))));
  return [points[0], points.at(-1), crossings[0], crossings.at(-1), ...extremes].filter((point) => point !== undefined);
}
