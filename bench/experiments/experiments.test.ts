import { expect, test } from "vitest";
import { CAUSES, score, trials } from "./scripted.ts";

test("nine in ten true sources are needed, and at most one in twenty of the others", async () => {
  const { found, causes, blamed, others, passages, calls, runs } = score(
    await trials([0, 1, 2, 3, 4, 5], CAUSES, [0.9, 0.05]),
  );
  expect(found / causes).toBeGreaterThanOrEqual(0.9);
  expect(blamed / others).toBeLessThanOrEqual(0.05);
  expect(passages / found).toBeGreaterThanOrEqual(0.8);
  expect(calls / runs).toBeLessThan(170);
});
