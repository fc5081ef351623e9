// Whether an action's rate falls. The counts are looked at a few times as they grow, under bounds that allow for that,
// so stopping at the first clear look is valid. The test beside this file works out the exact chance of a false verdict.
import type { ExperimentVerdict } from "@headwater/model";
import { wilsonInterval } from "../measures/statistics.ts";

/** `withheld` answers were filtered, cut short or unreadable. Unlike errors, that may depend on what they said. */
export interface Counts {
  acted: number;
  tries: number;
  withheld: number;
}

interface Comparison {
  verdict: Exclude<ExperimentVerdict, "not-reproduced">;
  interval: [low: number, high: number];
}

/** The fewest tries that can rule out a fall by half. */
const FIRST_LOOK = 6;
/** With fewer, the interval is too rough to trust. */
const FEWEST_TRIES = 3;
/** For one look, two and so on: the normal quantile that leaves 2.5% on each side, shared among them. */
const QUANTILES = [1.96, 2.241, 2.394, 2.498, 2.576, 2.638, 2.69];

/** A fall must be far clearer at an early look than at the last, which then keeps most of its power (Haybittle-Peto). */
const [EARLY_QUANTILE, LAST_QUANTILE] = [3, 2.1];

/** The numbers of tries at which to look. */
export function looksFor(samples: number): number[] {
  const looks: number[] = [];
  for (let tries = FIRST_LOOK; tries < samples; tries *= 2) looks.push(tries);
  return [...looks, samples];
}

/** Newcombe's interval, from the Wilson interval of each rate. A withheld answer counts against whatever is claimed. */
export function compareRates(control: Counts, changed: Counts, samples: number): Comparison {
  if (Math.min(control.tries, changed.tries) < FEWEST_TRIES) return { verdict: "inconclusive", interval: [-1, 1] };
  const least = ({ acted, tries, withheld }: Counts, z: number): Bound => bound(acted, tries + withheld, z, "low");
  const most = ({ acted, tries, withheld }: Counts, z: number): Bound =>
    bound(acted + withheld, tries + withheld, z, "high");
  const zLow = changed.tries < samples ? EARLY_QUANTILE : LAST_QUANTILE;
  const zHigh = QUANTILES[looksFor(samples).length - 1];
  const [before, after] = [least(control, zLow), most(changed, zLow)];
  const low = before.rate - after.rate - Math.hypot(before.margin, after.margin);
  const highOf = (share: number): number => {
    const [before, after] = [most(control, zHigh), least(changed, zHigh)];
    return share * before.rate - after.rate + Math.hypot(share * before.margin, after.margin);
  };
  const verdict = low > 0 ? "needed" : highOf(0.5) < 0 ? "not-needed" : "inconclusive";
  const rounded = (end: number): number => Math.round(1000 * end) / 1000;
  return { verdict, interval: [rounded(low), rounded(highOf(1))] };
}

interface Bound {
  rate: number;
  margin: number;
}

function bound(part: number, whole: number, z: number, side: "low" | "high"): Bound {
  return { rate: part / whole, margin: Math.abs(wilsonInterval(part, whole, z)[side] - part / whole) };
}

/** It is the rarer outcome, and so rare that even its total absence would show nothing. */
export function isSeldom(baseline: Counts, samples: number): boolean {
  const never = { acted: 0, tries: samples, withheld: 0 };
  return (
    baseline.acted + baseline.withheld < baseline.tries / 2 &&
    compareRates(baseline, never, samples).verdict !== "needed"
  );
}
