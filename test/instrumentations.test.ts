// What Python's instrumentations really sent for one exchange with a scripted model: two calls at once, of which the
// second fails. Each file names its instrumentation and version. OpenAI served the calls at the flex tier.
import { readFileSync } from "node:fs";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { expect, test } from "vitest";

function reportOn(name) {
  const bytes = readFileSync(new URL(`instrumentations/${name}.jsonl`, import.meta.url));
  return analyze(
    "run",
    readTraceFile({ name, bytes }).batches.flatMap(({ records }) => records),
  ).report();
}

test.each([
  // Of the first prompt, 500 tokens were cached for an hour.
  ["openinference-anthropic", [4400, 400, 1600, 0.01638], undefined],
  ["openinference-openai-stream", [4400, 400, 1600, 0.00077], undefined],
  ["openllmetry-responses-stream", [4400, 400, 1600, 0.00077], undefined],
  ["otel-openai-v2", [4400, 400, null, 0.00095], "cached tokens are not recorded"],
  ["openinference-gemini-runs-functions", [2400, 300, 1600, 0.001038], "Only the last request"],
])("%s gives each call once, how it ended, and what was billed", (name, billed, lack) => {
  const { events, usage, gaps, run } = reportOn(name);
  expect(events.filter(({ kind }) => kind === "tool")).toMatchObject([
    { name: "check_stock", preview: '{"sku":"LM-3"}', status: "ok", resultPreview: expect.stringContaining("12 left") },
    { name: "check_stock", preview: '{"sku":"LM-9"}', status: "error", recovered: false },
  ]);
  expect(events.filter(({ kind }) => kind === "input")).toHaveLength(1);
  expect([usage.inputTokens, usage.outputTokens, usage.cacheReadTokens, usage.costUsd]).toEqual(billed);
  const lacks = gaps.filter(({ kind }) => kind === "missing-usage").map(({ message }) => message);
  expect(lacks).toEqual(lack ? [expect.stringContaining(lack)] : []);
  // The agent told the person of the failure.
  expect(run.status).toBe("completed");
});

test("a response that failed is a failed call, though its span is a success", () => {
  const { events, run } = reportOn("openllmetry-responses-failed");
  expect([events.find(({ kind }) => kind === "model").status, run.status]).toEqual(["error", "failed"]);
});
