import { expect, test } from "vitest";
import { lasting, percent } from "./figures.ts";

test("a share is never rounded to all or to none", () => {
  const shares = [0, 0.0004, 0.001, 1 / 3, 0.999, 0.9996, 1];
  expect(shares.map((share) => percent(share))).toEqual(["0%", "<0.1%", "0.1%", "33.3%", "99.9%", ">99.9%", "100%"]);
});

test("a length of time takes the largest unit that it fills, whatever its sign", () => {
  expect([0, 999, 1000, -90_000, 86_400_000].map(lasting)).toEqual(["0 ms", "999 ms", "1 s", "-1.5 min", "1 d"]);
});
