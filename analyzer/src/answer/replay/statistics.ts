// Whether an action's rate falls. The counts are looked at a few times as they grow, and each look takes an equal share
// of the chance of error, so stopping at the first clear one adds none.
import type { ExperimentVerdict } from "@headwater/model";
import { wilsonInterval } from "../measures/statistics.ts";

/** `withheld` answers were filtered, cut short or unreadable. Unlike errors, that may depend on what they said. */
export interface Counts {
  acted: number;
  tries: number;
  withheld: number;
}

export interface Comparison {
  verdict: Exclude<ExperimentVerdict, "not-reproduced">;
  interval: [low: number, high: number];
}

/** The fewest tries that can rule out a fall by half. */
const FIRST_LOOK = 6;
/** With fewer, the interval is too rough to trust. */
const FEWEST_TRIES = 3;
/** For one look, two and so on: the normal quantile that leaves 2.5% on each side, shared among them. */
const QUANTILES = [1.96, 2.241, 2.394, 2.498, 2.576, 2.638, 2.69];

/** The numbers of tries at which to look. */
export function looksFor(samples: number): number[] {
  const looks: number[] = [];
  for (let tries = FIRST_LOOK; tries < samples; tries *= 2) looks.push(tries);
  return [...looks, samples];
}

/** Newcombe's interval, from the Wilson interval of each rate. A withheld answer counts against whatever is claimed. */
export function compareRates(control: Counts, changed: Counts, samples: number): Comparison {
  if (Math.min(control.tries, changed.tries) < FEWEST_TRIES) return { verdict: "inconclusive", interval: [-1, 1] };
  const z = QUANTILES[looksFor(samples).length - 1];
  const [before, after] = [control, changed].map(({ acted, tries, withheld }) => {
    const asked = tries + withheld;
    const [least, most] = [acted / asked, (acted + withheld) / asked];
    const below = least - wilsonInterval(acted, asked, z).low;
    return { least, most, below, above: wilsonInterval(acted + withheld, asked, z).high - most };
  });
  const low = before.least - after.most - Math.hypot(before.below, after.above);
  const highOf = (share: number): number =>
    share * before.most - after.least + Math.hypot(share * before.above, after.below);
  const verdict = low > 0 ? "needed" : highOf(0.5) < 0 ? "not-needed" : "inconclusive";
  const rounded = (bound: number): number => Math.round(1000 * bound) / 1000;
  return { verdict, interval: [rounded(low), rounded(highOf(1))] };
}

/** It is the rarer outcome, and so rare that even its total absence would show nothing. */
export function isSeldom(baseline: Counts, samples: number): boolean {
  const never = { acted: 0, tries: samples, withheld: 0 };
  return (
    baseline.acted + baseline.withheld < baseline.tries / 2 &&
    compareRates(baseline, never, samples).verdict !== "needed"
  );
}
