import { expect, it } from "vitest";
import { Lane } from "./lane.ts";

it("takes questions one at a time, refuses more than can wait, and then has room again", async () => {
  let [refusals, started] = [0, 0];
  const lane = new Lane("never-started.js", () => refusals++);
  let finish = () => {};
  const slow = new Promise((resolve) => {
    finish = resolve;
  });
  const ask = () => lane.inTurn(() => (started++ === 0 ? slow : Promise.reject(new Error("no such step"))));
  const waiting = Promise.allSettled(Array.from({ length: 100 }, ask));

  await expect(ask()).rejects.toMatchObject({ status: 503 });
  expect([refusals, started]).toEqual([1, 1]);
  finish();
  await waiting;
  expect(await lane.inTurn(async () => started)).toBe(100);
  await lane.close();
});
