import { expect, test } from "vitest";
import type { Event } from "../read/event.ts";
import { firstAlike } from "./alike.ts";

test("steps are alike whatever the order of their keys, and unlike however late they differ", () => {
  const long = "x".repeat(1000);
  const outputs = [{ a: 1, b: 2 }, { a: 2, b: 1 }, { b: 2, a: 1 }, `${long}a`, `${long}b`, `${long}b`, `${long}a`];
  const events = outputs.map((output, index) => ({ index, step: index + 1, name: "get", output }) as Event);
  expect(firstAlike(events).map(({ index }) => index)).toEqual([0, 1, 0, 3, 4, 4, 3]);
});
