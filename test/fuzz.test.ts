// For a long campaign: FUZZ_RUNS=5000 FUZZ_SEED=2 npx vitest run test/fuzz
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkReading, damaged, findFixtures, readFixture } from "./support/fuzz.ts";

const numRuns = Number(process.env.FUZZ_RUNS ?? 100);
const seed = Number(process.env.FUZZ_SEED ?? 1);

test.each(findFixtures())(
  "%s, damaged, gives valid records and answers, or an input error",
  (path) => {
    const outcomes = new Set();
    const property = fc.property(damaged(readFixture(path)), (bytes) => {
      outcomes.add(checkReading(bytes));
    });
    fc.assert(property, { seed, numRuns, endOnFailure: true });
    // Damage that is always refused, or never, would test half of the claim.
    expect(outcomes.size).toBe(2);
  },
  600 * numRuns,
);
