import type { Case } from "./cases.ts";

const dot = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * b[at], 0);

/** The 0-based place of the labelled message among the suspects, or Infinity. */
export function placeOfLabel({ suspects, label }: Case, weights: number[]): number {
  const ranked = suspects.toSorted((a, b) => dot(b.strengths, weights) - dot(a.strengths, weights));
  const place = [...new Set(ranked.map(({ message }) => message))].indexOf(label);
  return place < 0 ? Number.POSITIVE_INFINITY : place;
}

const PENALTY = 0.5;
const STEPS = 1500;
const STEP_SIZE = 0.02;

/** A conditional logit with an L2 penalty, by gradient ascent from zero. It knows nothing of the shipped weights. */
export function fitWeights(cases: Case[], size: number): number[] {
  let weights: number[] = Array(size).fill(0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => -PENALTY * weight);
    for (const { suspects, label } of cases) {
      const truth = suspects.find(({ message }) => message === label);
      if (!truth) continue;
      const odds = suspects.map(({ strengths }) => Math.exp(dot(strengths, weights)));
      const total = odds.reduce((sum, value) => sum + value);
      suspects.forEach((suspect, at) => {
        const error = (suspect === truth ? 1 : 0) - odds[at] / total;
        for (let signal = 0; signal < size; signal++) gradient[signal] += error * suspect.strengths[signal];
      });
    }
    weights = weights.map((weight, signal) => Math.max(0, weight + STEP_SIZE * gradient[signal]));
  }
  return weights;
}
