import { expect, test } from "vitest";
import { compareRates, isSeldom, looksFor } from "./statistics.ts";

const counts = (acted, tries, withheld = 0) => ({ acted, tries, withheld });

/** The chance of each number of successes. */
function binomial(tries, rate) {
  let chances = [1];
  for (let n = 0; n < tries; n++)
    chances = [...chances, 0].map((chance, k) => chance * (1 - rate) + (chances[k - 1] ?? 0) * rate);
  return chances;
}

/** The exact chance that sampling, with its early stops, ends in this verdict. */
function chanceOf(verdict, samples, before, after) {
  let total = 0;
  for (const [acted, weight] of binomial(samples, before).entries()) {
    let [open, drawn] = [[weight], 0];
    for (const tries of looksFor(samples)) {
      const next = Array(tries + 1).fill(0);
      const more = binomial(tries - drawn, after);
      for (const [k, chance] of open.entries()) for (const [j, extra] of more.entries()) next[k + j] += chance * extra;
      const verdicts = next.map((_, k) => compareRates(counts(acted, samples), counts(k, tries), samples).verdict);
      total += next.reduce((sum, chance, k) => sum + (verdicts[k] === verdict ? chance : 0), 0);
      [open, drawn] = [next.map((chance, k) => (verdicts[k] === "inconclusive" ? chance : 0)), tries];
    }
  }
  return total;
}

const RATES = Array.from({ length: 19 }, (_, at) => (at + 1) / 20);
const worst = (chance) => Math.max(...RATES.map(chance));

test.each([[20, 0.025], ...[1, 2, 3, 4, 5, 6, 8, 10, 30].map((samples) => [samples, 0.04])])(
  "with %i samples, a source that changes nothing is needed with a chance under %f",
  (samples, most) => {
    expect(worst((rate) => chanceOf("needed", samples, rate, rate))).toBeLessThan(most);
  },
);

test("a source that halves the rate is seldom cleared, and a strong one is nearly always found", () => {
  expect(worst((rate) => chanceOf("not-needed", 20, rate, rate / 2))).toBeLessThan(0.05);
  expect(chanceOf("needed", 20, 0.8, 0.1)).toBeGreaterThan(0.99);
});

test("a fall is measured against the recorded rate, so a rare action clears nothing", () => {
  expect(compareRates(counts(7, 20), counts(3, 20), 20).verdict).toBe("inconclusive");
  expect([0, 3, 9, 20].map((acted) => isSeldom(counts(acted, 20), 20))).toEqual([true, true, false, false]);
});

test("answers that were withheld may have been the action", () => {
  expect(compareRates(counts(10, 10), counts(0, 10), 10).verdict).toBe("needed");
  expect(compareRates(counts(10, 10), counts(0, 5, 15), 10).verdict).toBe("inconclusive");
});
