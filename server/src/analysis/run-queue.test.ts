import { expect, test } from "vitest";
import { RunQueue } from "./run-queue.ts";

test("a run is due once it has been quiet", () => {
  const queue = new RunQueue();
  queue.add("run", 1000);
  queue.add("run", 1200);
  expect(queue.take(1400, 10)).toEqual([]);
  expect(queue.take(1450, 10)).toEqual(["run"]);
});

test("a run that keeps changing is due after the longest wait", () => {
  const queue = new RunQueue();
  for (let time = 1000; time <= 2400; time += 100) queue.add("run", time);
  expect(queue.take(2499, 10)).toEqual([]);
  expect(queue.take(2500, 10)).toEqual(["run"]);
});

test("hurrying leaves later changes to wait", () => {
  const queue = new RunQueue();
  queue.add("earlier", 1000);
  queue.add("later", 1020);
  queue.hurry(1010);
  expect(queue.take(1030, 10)).toEqual(["earlier"]);
});

test("a run that changes while it is analysed comes again, but only after its release", () => {
  const queue = new RunQueue();
  queue.add("run", 1000);
  queue.take(2000, 10);
  queue.add("run", 2000);
  expect(queue.take(9000, 10)).toEqual([]);
  queue.release(["run"]);
  expect(queue.take(9000, 10)).toEqual(["run"]);
});

test("an open run rests after its analysis, until its root comes or somebody asks", () => {
  const queue = new RunQueue();
  const rested = ["open", "ended", "asked"];
  queue.rest(rested, 1000);
  queue.add("asked", 1500, true);
  for (const runId of ["new", "open", "ended"]) queue.add(runId, 2000, true);
  expect(queue.take(5000, 10)).toEqual(["new"]);
  queue.add("ended", 5000);
  expect(queue.take(5000, 10)).toEqual(["ended"]);
  queue.hurry(1800);
  expect(queue.take(10_999, 10)).toEqual(["asked"]);
  expect(queue.takenSince(["asked"])).toBe(1800);
  expect(Math.min(...queue.times("since"))).toBe(1500);
  expect(queue.take(11_000, 10)).toEqual(["open"]);
});
