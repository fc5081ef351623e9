import { ATTR, GEN_AI } from "@headwater/model";
import { expect, test } from "vitest";
import { opinionRecord } from "../../judge/opinions/records.ts";
import { declared, explain, nanos, spanId, TRACE, tool } from "../../testing/spans.ts";

const LATELY = `${Date.parse("2026-11-01")}000000`;
const call = (model, input, more = {}, options = { start: LATELY, end: LATELY }) => [
  {
    [GEN_AI.operation]: "chat",
    [GEN_AI.requestModel]: model,
    [GEN_AI.inputTokens]: input,
    [GEN_AI.outputTokens]: input && 0,
    ...more,
  },
  options,
];
const consulting = (model) => ({ [ATTR.otherModels]: JSON.stringify({ [model]: { input: 1000, output: 200 } }) });
const linesOf = (records) =>
  explain(records)
    .facts()
    .spending.map(({ model, tool, inputTokens, costUsd, unpricedTokens }) => [
      model || tool,
      inputTokens,
      costUsd && +costUsd.toFixed(6),
      unpricedTokens,
    ]);

test("a model that a call consulted has its own tokens and cost, and so has a tool that states one", () => {
  const search = tool("search", {}, "ok", {}, { [ATTR.cost]: 0.02 });
  expect(linesOf(declared([call("claude-sonnet-4-6", 100_000, consulting("claude-opus-4-7")), search]))).toEqual([
    ["search", null, 0.02, 0],
    ["claude-sonnet-4-6", 100_000, 0.3, 0],
    ["claude-opus-4-7", 1000, 0.01, 0],
  ]);
});

test("a stated cost that cannot be split is nobody's", () => {
  expect(linesOf(declared([call("a", 10, { ...consulting("b"), [ATTR.cost]: 3 })]))).toEqual([
    ["a", 10, null, 0],
    ["b", 1000, null, 0],
    ["", null, 3, 0],
  ]);
});

// biome-ignore format: a table
test.each([
  ["of its only model", [call("a", undefined)], 500, 2, [["a", null, null, 0], ["a", 500, 2, 0]]],
  ["beyond its calls", [call("a", 100, { [ATTR.cost]: 1 })], 500, 3, [["a", 100, 1, 0], ["", 400, 2, 0]]],
  ["with no price", [call("a", 100, { [ATTR.cost]: 1 })], 500, undefined, [["a", 100, 1, 0], ["", 400, null, 400]]],
  ["below list prices", [call("a", 100, { [ATTR.cost]: 1 }), call("b", 100, { [ATTR.cost]: 3 })], 200, 2, [["a", 100, 0.5, 0], ["b", 100, 1.5, 0]]],
])("lines add up to a transcript's totals %s", (_, calls, tokens, cost, lines) => {
  const [root, ...steps] = declared(calls, { [GEN_AI.inputTokens]: tokens, [ATTR.cost]: cost });
  expect(linesOf([{ ...root, scope: { name: "headwater.transcript", version: "" } }, ...steps])).toEqual(lines);
});

test("a long run's later calls share lines, and nothing is lost", () => {
  const lines = linesOf(declared(Array.from({ length: 1100 }, () => call("a", 1, {}, {}))));
  expect(lines.length).toBeLessThan(520);
  expect(lines.reduce((sum, [, tokens]) => sum + tokens, 0)).toBe(1100);
});

test("the judge's finding calls for attention, but is no part of the finding rate", () => {
  const records = declared([
    tool("get_rules", {}, "Never cancel a flown booking."),
    tool("cancel", {}, "The flown booking is cancelled."),
  ]);
  const quotes = [
    { event: spanId(2), text: "The flown booking is cancelled" },
    { event: spanId(1), text: "Never cancel a flown booking" },
  ];
  const claims = { faults: [{ title: "Cancels flown bookings", severity: "high", reason: "It may not.", quotes }] };
  const review = { at: nanos(9000), model: "m", promptVersion: 1, chosen: "sampled", rate: 0.1, steps: 2 };
  const reviewed = explain([...records, opinionRecord({ ...review, unreadSteps: 0, droppedClaims: 0, claims }, TRACE)]);
  expect([reviewed.summary().attention, reviewed.facts().measures.flagged]).toEqual(["high", 0]);
});
