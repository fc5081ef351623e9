import { expect, it } from "vitest";
import { createMetrics } from "../metrics.ts";
import { Lane } from "./lane.ts";
import { Questions } from "./questions.ts";

it("takes questions one at a time, refuses more than can wait, and then has room again", async () => {
  const lane = new Lane("never-started.js");
  const run = { id: "r", traceIds: [], records: 1, receivedAt: 0n };
  const store = { resolveRun: async () => run, spectrumFor: async () => undefined };
  const metrics = createMetrics({});
  const ask = () => new Questions(store, [lane], {}, metrics).ask("r", { ask: "report" });
  let [started, finish] = [0, () => {}];
  const slow = new Promise((resolve) => {
    finish = resolve;
  });
  const occupy = () => lane.inTurn(() => (started++ === 0 ? slow : Promise.reject(new Error("no such step"))));
  const waiting = Promise.allSettled(Array.from({ length: 100 }, occupy));

  await expect(ask()).rejects.toMatchObject({ status: 503 });
  expect((await metrics.overloads.get()).values).toContainEqual({ labels: { reason: "questions" }, value: 1 });
  expect(started).toBe(1);
  finish();
  await waiting;
  await lane.close();
  await expect(ask()).rejects.toThrow("shutting down");
  expect(started).toBe(100);
});
