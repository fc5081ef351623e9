// A ratio is kept as two measures, so that each can be summed over runs before one is divided by the other.
import type { Ratio, Totals } from "@headwater/model";
import { count } from "../../common/collections.ts";
import { rounded } from "../../common/numbers.ts";

export type Fraction = [numerator: number, denominator: number];

export function fraction<T>(items: T[], test: (item: T) => unknown): Fraction {
  return [count(items, test), items.length];
}

export function addFraction(measures: Record<string, number>, name: string, [numerator, denominator]: Fraction): void {
  if (denominator === 0) return;
  measures[name] = numerator;
  measures[`${name}/of`] = denominator;
}

export function ratio(numerator: number, denominator: number): Ratio {
  return { numerator, denominator, value: denominator === 0 ? null : rounded(numerator / denominator, 4) };
}

export function ratioIn(totals: Totals, name: string): Ratio {
  return ratio(totals[name] ?? 0, totals[`${name}/of`] ?? 0);
}
