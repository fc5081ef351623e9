import fc from "fast-check";
import { expect, test } from "vitest";
import { explain, log, span } from "../../testing/spans.ts";

const chat = span(1, { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 12 });
const call = { id: "c1", type: "function", function: { name: "get_order", arguments: '{"id":"A-17"}' } };
const perMessage = [
  log("gen_ai.system.message", 1000, {}, { of: 1, body: { content: "Be brief." } }),
  log("gen_ai.user.message", 1000, {}, { of: 1, body: { content: "Where is A-17?" } }),
  log("gen_ai.choice", 1400, {}, { of: 1, body: { index: 0, message: { tool_calls: [call] } } }),
];
const details = [
  log(
    "gen_ai.client.inference.operation.details",
    1400,
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.usage.input_tokens": 12,
      "gen_ai.system_instructions": [{ type: "text", content: "Be brief." }],
      "gen_ai.input.messages": [{ role: "user", parts: [{ type: "text", content: "Where is A-17?" }] }],
      "gen_ai.output.messages": [{ role: "assistant", parts: [{ ...call, type: "tool_call" }] }],
    },
    { of: 1 },
  ),
];
const story = (run) => run.steps.map(({ kind, preview }) => `${kind}: ${preview}`);
const STORY = ["input: Be brief.", "input: Where is A-17?", "model: asks for get_order", 'tool: {"id":"A-17"}'];

test.each([
  ["one for each message", perMessage],
  ["one for the call", details],
])("log records, %s, give a span its content", (_, logs) => {
  const run = explain([chat, ...logs]);
  expect(story(run)).toEqual(STORY);
  expect(run.usage.inputTokens).toBe(12);
  expect(run.event(chat.spanId).records).toHaveLength(logs.length + 1);

  const alone = explain(logs);
  expect(story(alone)).toEqual(STORY);
  expect(alone.gapKinds).toContain("missing-parent");
});

test("neither the order nor the number of deliveries matters", () => {
  const records = [chat, ...perMessage, ...details, log("", 1100, {}, { body: "a" }), log("", 1100, {}, { body: "b" })];
  const expected = explain(records).report();
  const twice = [...records, ...structuredClone(records)];
  fc.assert(
    fc.property(fc.shuffledSubarray(twice, { minLength: twice.length }), (shuffled) => {
      expect(explain(shuffled).report()).toEqual(expected);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("a plain log record is part of its span, or plumbing without one", () => {
  const note = log("", 1100, {}, { of: 1, body: "cache miss" });
  expect(explain([chat, note]).events).toHaveLength(1);
  expect(explain([note]).events).toMatchObject([{ kind: "other", name: "cache miss" }]);
});

test("messages logged under a span that is no model call make calls of their own", () => {
  const again = perMessage.map((record) => ({ ...record, start: `${BigInt(record.start) + 10n ** 9n}` }));
  const run = explain([
    span(1, {}, { ms: 5000 }),
    ...perMessage,
    ...again.map((record) => ({ ...record, end: record.start })),
  ]);
  expect(run.summary().counts.modelCalls).toBe(2);
});
