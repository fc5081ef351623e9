import { expect, test } from "vitest";
import { isFlagged, pairsOf } from "./twins.ts";

test("most planted faults are flagged, and few healthy runs", () => {
  const pairs = pairsOf("tuning");
  const share = (side) => pairs.filter((pair) => isFlagged(pair[side])).length / pairs.length;
  expect(share("wrong")).toBeGreaterThanOrEqual(0.55);
  expect(share("healthy")).toBeLessThanOrEqual(0.03);
});
