import { expect, test } from "vitest";
import { medianWords, trendMeasures } from "./trend-words.ts";

test("runs have a failure rate, and calls an error rate", () => {
  const labels = [null, "agent", "model", "tool"].map((by) => trendMeasures(by).errors.label);
  expect(labels).toEqual(["Failure rate", "Failure rate", "Error rate", "Error rate"]);
});

test("a median is given only where enough runs are at risk", () => {
  const words = (atRisk) => medianWords({ medianSteps: 74, curve: [{ step: 74, atRisk }] });
  expect(words(10)).toContain("by step 74");
  expect(words(9)).toContain("too few");
  expect(words(9)).not.toContain("74");
});
