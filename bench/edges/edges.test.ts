import { expect, test } from "vitest";
import { CHAIN, INFERRED, MADE_UP, precision, recall, score } from "./score.ts";

const tallies = score(5000, 60);

test.each([INFERRED, "value", "resource", "lineage", "evidence", MADE_UP])(
  "%s: precision and recall reach 0.95",
  (row) => {
    expect(precision(tallies.get(row))).toBeGreaterThanOrEqual(0.95);
    expect(recall(tallies.get(row))).toBeGreaterThanOrEqual(0.95);
  },
);

test("the order of the steps does not give the edges away", () => {
  expect(recall(tallies.get(CHAIN))).toBeLessThan(0.2);
});
