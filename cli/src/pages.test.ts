import { expect, test } from "vitest";
import { totalAfter } from "./pages.ts";
import { listHeading } from "./stories/parts.ts";

test.each([
  [20, 90, false, "next", "The newest 20 of 90 runs (--limit shows more)."],
  [20, 90, true, "next", "The newest 20 of at least 90 runs (--limit shows more)."],
  [120, 90, true, "next", "The newest 120 of at least 121 runs (--limit shows more)."],
  [120, 90, true, null, "120 runs, newest first."],
])("%i read, of %i that the last page counted (%s, %s)", (read, total, totalIsLowerBound, nextCursor, heading) => {
  expect(listHeading(read, totalAfter(read, { total, totalIsLowerBound, nextCursor }), "run").text).toBe(heading);
});
