import { afterEach, expect, test, vi } from "vitest";
import type { LocalJudge } from "./local-judge.ts";
import { reviewEach } from "./review-each.ts";

afterEach(() => {
  process.exitCode = undefined;
  vi.restoreAllMocks();
});

test("a run whose request cannot be built goes on as it was, and the reason is told", async () => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const redacted = (): never => {
    throw new RangeError("Too deep.");
  };
  const run = { id: "one", records: [], files: [] };
  const given = [];
  for await (const each of reviewEach([run], { redacted } as unknown as LocalJudge, {}, false)) given.push(each);
  expect([given, process.exitCode]).toEqual([[run], 1]);
  expect(stderr.mock.calls.join()).toContain("Run one is not reviewed. Too deep.");
});
