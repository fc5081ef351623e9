import { expect, test } from "vitest";
import { createMetrics } from "../metrics.ts";
import { OverCapError } from "../processes/capped-process.ts";
import { Questions } from "./questions.ts";
import { Workers } from "./workers.ts";

const run = { id: "r", traceIds: [], records: 1, erasedLevels: 0 };
const metrics = createMetrics({});
const newQuestions = () => new Questions({ readNote: async () => {} }, new Workers("never-started.js"), {}, metrics);

test("refuses more questions than can wait, and then has room again", async () => {
  const questions = newQuestions();
  let finish = () => {};
  const slow = new Promise((resolve) => {
    finish = resolve;
  });
  const waiting = Promise.all(Array.from({ length: 201 }, () => questions.about(run, "report", () => slow)));
  await expect(questions.about(run, "report", () => slow)).rejects.toMatchObject({ status: 503 });
  expect((await metrics.overloads.get()).values).toContainEqual({ labels: { reason: "questions" }, value: 1 });
  finish();
  await waiting;
  expect(await questions.about(run, "report", async () => "answer")).toBe("answer");
});

test("a question over a cap is tried once in each tier, and again only after an erasure", async () => {
  const questions = newQuestions();
  const tiers = [];
  const ask = (about) =>
    expect(
      questions.about(about, "export", async (_worker, tier) => {
        tiers.push(tier);
        throw new OverCapError("seconds");
      }),
    ).rejects.toThrow("--max-analysis-seconds");
  await Promise.all([ask(run), ask(run)]);
  await ask({ ...run, records: 2 });
  expect(tiers).toEqual(["quick", "heavy"]);
  expect(await questions.about(run, "report", async () => "answer")).toBe("answer");
  await ask({ ...run, erasedLevels: 1 });
  expect(tiers).toEqual(["quick", "heavy", "heavy"]);
});
