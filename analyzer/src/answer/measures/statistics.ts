// Every interval here is a 95% one.
import { rounded } from "../../common/numbers.ts";

interface Interval {
  low: number;
  high: number;
}

export const Z = 1.959963984540054;
export const DIGITS = 6;
const TAIL = 0.025;
/** Student's t for 1 to 5 degrees of freedom. Beyond them the series in `studentT` is right to four digits. */
const FIRST_T = [12.706205, 4.302653, 3.182446, 2.776445, 2.570582];

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Null if the values are all alike: they then say nothing of how far the next might fall. */
export function meanInterval(values: number[]): Interval | null {
  if (values.every((value) => Math.abs(value - values[0]) < 1e-12)) return null;
  const centre = mean(values);
  const freedom = values.length - 1;
  const margin = studentT(freedom) * Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / freedom);
  return { low: centre - margin, high: centre + margin };
}

function studentT(freedom: number): number {
  const terms = [
    Z,
    (Z ** 3 + Z) / 4,
    (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96,
    (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / 384,
    (79 * Z ** 9 + 776 * Z ** 7 + 1482 * Z ** 5 - 1920 * Z ** 3 - 945 * Z) / 92_160,
  ];
  return FIRST_T[freedom - 1] ?? terms.reduce((sum, term, power) => sum + term / freedom ** power, 0);
}

/** From order statistics, so it assumes no distribution. It takes six values. */
export function medianInterval(values: number[]): Interval | null {
  const sorted = values.toSorted((a, b) => a - b);
  const place = headsAtMost(sorted.length).findLastIndex((chance) => chance <= TAIL);
  return place < 0 ? null : { low: sorted[place], high: sorted[sorted.length - 1 - place] };
}

export function signTest(wins: number, losses: number): number | null {
  return wins + losses === 0 ? null : Math.min(1, 2 * headsAtMost(wins + losses)[Math.min(wins, losses)]);
}

/** For each k, the chance of at most k heads. It works in logarithms, since 2^-tosses soon underflows. */
function headsAtMost(tosses: number): number[] {
  let logChance = -tosses * Math.LN2;
  let total = 0;
  return Array.from({ length: tosses + 1 }, (_, heads) => {
    total += Math.exp(logChance);
    logChance += Math.log((tosses - heads) / (heads + 1));
    return total;
  });
}

export function wilsonInterval(part: number, whole: number, z = Z): Interval {
  const margin = z * Math.sqrt((part * (whole - part)) / whole + z ** 2 / 4);
  const bound = (sign: number): number => (part + z ** 2 / 2 + sign * margin) / (whole + z ** 2);
  return { low: Math.max(0, bound(-1)), high: Math.min(1, bound(1)) };
}

export function roundedInterval(interval: Interval | null): Interval | null {
  return interval && { low: rounded(interval.low, DIGITS), high: rounded(interval.high, DIGITS) };
}
