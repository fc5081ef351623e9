import { expect, test } from "vitest";
import { parseMoment } from "./moment.ts";

const now = Date.parse("2026-05-20T12:00:00Z");

test.each([
  ["now", "2026-05-20T12:00:00Z"],
  ["2h", "2026-05-20T10:00:00Z"],
  ["1.5 days ago", "2026-05-19T00:00:00Z"],
  ["2026-05-01", "2026-05-01T00:00:00Z"],
  ["2026-05-01 14:30", "2026-05-01T14:30:00Z"],
  ["2026-05-01T14:30:05.25+02:00", "2026-05-01T12:30:05.250Z"],
])("%s is %s", (typed, iso) => {
  expect(parseMoment(typed, now)).toBe(BigInt(Date.parse(iso)) * 1_000_000n);
});

test.each(["01/02/2026", "2026-02-30", "2026-13-01", "soon", "", "5"])("%j is refused, with examples", (typed) => {
  expect(() => parseMoment(typed, now)).toThrow(/not a time.*2h/);
});
