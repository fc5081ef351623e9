import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Pool } from "./pool.ts";

test("a slow key takes one process however many of its turns wait, and gets the same one again", async () => {
  const pool = new Pool(2, {});
  const turns = [];
  const take = (key) =>
    pool.inTurn(key, (process) => new Promise((end, fail) => turns.push({ key, process, end, fail })));
  const all = Promise.allSettled(["other", "slow", "slow", "another"].map(take));
  await setImmediate();
  turns[0].fail(new Error("no such step"));
  await setImmediate();
  expect(turns.map(({ key }) => key)).toEqual(["other", "slow", "another"]);
  expect(pool.waiting).toBe(1);

  turns[2].end();
  turns[1].end();
  await setImmediate();
  expect(turns[3].process).toBe(turns[1].process);
  turns[3].end();
  await all;
  await pool.close();
  await expect(take("late")).rejects.toThrow("shutting down");
});
