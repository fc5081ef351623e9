// A run that does not fit in one request is given a stretch at a time, each with the earlier steps that it rests on.
import { isStrong } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { fitIn, type ShownStep, sizeOf } from "./shown-steps.ts";

export interface Window {
  /** The steps to be judged. */
  own: ShownStep[];
  /** Those and their context, in the run's order. */
  shown: ShownStep[];
}

/** It bounds what one run can cost. */
const MOST_WINDOWS = 8;
const SHARE_OF_CONTEXT = 0.35;

/** `room` is in characters. Of too many windows, those with the most `weight` are kept. */
export function windowsOf(steps: ShownStep[], room: number, weight: (event: Event) => number): Window[] {
  if (fitIn(steps, room)) return [{ own: steps, shown: steps }];
  const stretches = cut(steps, room * (1 - SHARE_OF_CONTEXT));
  const weights = new Map(stretches.map((own) => [own, own.reduce((sum, { event }) => sum + weight(event), 0)]));
  const heaviest = stretches.toSorted((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0)).slice(0, MOST_WINDOWS);
  return stretches
    .filter((own) => heaviest.includes(own))
    .map((own) => {
      const context = contextOf(own, steps, room * SHARE_OF_CONTEXT);
      return { own, shown: [...context, ...own].sort((a, b) => a.event.index - b.event.index) };
    });
}

function cut(steps: ShownStep[], room: number): ShownStep[][] {
  const stretches: ShownStep[][] = [];
  let left = 0;
  for (const step of steps) {
    if (sizeOf(step) > left) {
      stretches.push([]);
      left = room;
    }
    stretches[stretches.length - 1].push(step);
    left -= sizeOf(step);
  }
  return stretches;
}

/** As many as fit, the most needed first. The last step is among them, since it tells how things came out. */
function contextOf(own: ShownStep[], steps: ShownStep[], room: number): ShownStep[] {
  const [{ event: first }] = own;
  const causes = new Set(own.flatMap(({ event }) => event.causes.filter(isStrong).map(({ from }) => from)));
  const earlier = steps.filter(({ event }) => event.index < first.index);
  const latestFirst = earlier.toReversed();
  const wanted = new Set([
    earlier.find(({ event }) => event.role === "system"),
    earlier.find(({ event }) => event.role === "person"),
    ...earlier.filter(({ event }) => event === first.request),
    steps.at(-1),
    ...latestFirst.filter(({ event }) => causes.has(event)),
    ...latestFirst.filter(({ event }) => event.kind === "input"),
  ]);
  const kept: ShownStep[] = [];
  let left = room;
  for (const step of wanted) {
    if (!step || step === own.at(-1) || sizeOf(step) > left) continue;
    kept.push(step);
    left -= sizeOf(step);
  }
  return kept;
}
