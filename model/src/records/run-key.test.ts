import { expect, test } from "vitest";
import { groupRuns } from "./run-key.ts";

const record = (traceId, attributes = {}, start = "1") => ({ traceId, attributes, start, resource: {} });
const sizes = (records) => Object.fromEntries([...groupRuns(records)].map(([id, run]) => [id, run.length]));

test("a key on one late span brings its whole trace into the run", () => {
  const records = [record("a"), record("b", { "session.id": "s" }), record("c"), record("a", { "session.id": "s" })];
  expect(sizes(records)).toEqual({ s: 3, c: 1 });
});

test("our own run id beats a conversation id, and the earliest of equal rank wins", () => {
  expect(
    sizes([record("a", { "gen_ai.conversation.id": "c" }), record("a", { "headwater.run.id": "r" }, "9")]),
  ).toEqual({
    r: 2,
  });
  expect(sizes([record("a", { "session.id": "a-late" }, "10"), record("a", { "session.id": "z-early" }, "9")])).toEqual(
    {
      "z-early": 2,
    },
  );
});
