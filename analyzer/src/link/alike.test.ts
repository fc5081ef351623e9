import { expect, test } from "vitest";
import { declared, tool } from "../testing/spans.ts";
import { buildRun } from "./growing-run.ts";

test("steps are alike whatever the order of their keys, and unlike however late they differ", () => {
  const long = "x".repeat(1000);
  const outputs = [{ a: 1, b: 2 }, { a: 2, b: 1 }, { b: 2, a: 1 }, `${long}a`, `${long}b`, `${long}b`, `${long}a`];
  const { steps, alike } = buildRun(declared(outputs.map((output) => tool("get", {}, output))));
  expect(steps.map(({ index }) => alike[index].step)).toEqual([1, 2, 1, 4, 5, 5, 4]);
});
