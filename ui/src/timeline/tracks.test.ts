import { randomLcg } from "d3";
import { expect, test } from "vitest";
import { boxesOf, MOST_TRACKS } from "./tracks.ts";

const drawnTo = ({ from, to }) => Math.max(to, from + 0.02);

test("simultaneous marks get a track each, and those beyond the last track share it", () => {
  const sizes = (marks) => boxesOf(Array(marks).fill({ from: 0, to: 1 }), drawnTo).map((box) => box.marks.length);
  expect(sizes(4)).toEqual([1, 1, 1, 1]);
  expect(sizes(9)).toEqual([1, 1, 1, 1, 5]);
});

test("no box hides another, and no mark is lost", () => {
  const random = randomLcg(7);
  for (let round = 0; round < 50; round++) {
    const marks = Array.from({ length: round * 3 }, () => random()).map((from) => ({ from, to: from + random() ** 6 }));
    const boxes = boxesOf(marks, drawnTo);
    expect(new Set(boxes.flatMap((box) => box.marks))).toEqual(new Set(marks));
    const ends = Array(MOST_TRACKS).fill(0);
    for (const box of boxes) {
      expect(box.from).toBeGreaterThanOrEqual(ends[box.track]);
      ends[box.track] = drawnTo(box);
    }
  }
});
