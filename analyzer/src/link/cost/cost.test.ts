import { ATTR, GEN_AI } from "@headwater/model";
import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { expect, it } from "vitest";
import { declared, explain } from "../../testing/spans.ts";
import { listPrice } from "./list-price.ts";

const call = (model, more = {}, options = {}) => [
  {
    [GEN_AI.operation]: "chat",
    [GEN_AI.requestModel]: model,
    [GEN_AI.inputTokens]: 100_000,
    [GEN_AI.outputTokens]: 10_000,
    ...more,
  },
  options,
];
const costOf = (...calls) => explain(declared(calls)).usage.costUsd;
const SONNET = "claude-sonnet-4-20250514";

it("prefers a stated cost, and marks a computed one", () => {
  const { steps, usage } = explain(declared([call("gpt-4o", { [ATTR.cost]: 2 }), call("gpt-4o")]));
  expect(steps.map((step) => [step.usage.costUsd, step.inferred])).toEqual([
    [2, undefined],
    [0.35, ["cost"]],
  ]);
  expect(usage.costUsd).toBe(2.35);
});

it.each([
  ["a router's prefix", "openai/gpt-4o", {}, 0.35],
  ["a framework as the provider", "gpt-4o", { [GEN_AI.provider]: "some-framework" }, 0.35],
  ["cached input", SONNET, { [GEN_AI.cacheReadTokens]: 100_000 }, 0.18],
  ["a cache write", SONNET, { [GEN_AI.cacheWriteTokens]: 100_000 }, 0.525],
  ["an hour's cache write", SONNET, { [GEN_AI.cacheWriteTokens]: 100_000, [ATTR.cacheWrite1hTokens]: 100_000 }, 0.75],
  ["an embedding", "text-embedding-3-small", { [GEN_AI.provider]: "openai", [GEN_AI.outputTokens]: undefined }, 0.002],
  ["an unknown model", "our-own-model", {}, null],
  ["a model run at home", "mistral-small-latest", { [GEN_AI.provider]: "ollama" }, null],
  ["no output count", "gpt-4o", { [GEN_AI.outputTokens]: undefined }, null],
  ["counts that contradict each other", SONNET, { [GEN_AI.cacheWriteTokens]: 1, [ATTR.cacheWrite1hTokens]: 2 }, null],
])("prices %s", (_, model, more, cost) => {
  expect(costOf(call(model, more))).toBe(cost);
});

it("takes the price of the call's own day", () => {
  const on = (day) => {
    const time = `${Date.parse(day)}000000`;
    return costOf(call("o3", {}, { start: time, end: time }));
  };
  expect([on("2025-05-01"), on("2025-07-01")]).toEqual([1.4, 0.28]);
});

it.each([
  ["price", call("our-own-model"), "our-own-model"],
  ["tokens", call("gpt-4o", { [GEN_AI.inputTokens]: undefined, [GEN_AI.outputTokens]: undefined }), "too low"],
])("gives no total where one call has no %s, and says so", (_, lacking, words) => {
  const { usage, gaps, steps } = explain(declared([call("gpt-4o"), lacking]));
  expect(usage.costUsd).toBeNull();
  expect(gaps).toContainEqual({
    kind: "missing-usage",
    message: expect.stringContaining(words),
    events: [steps[1].id],
  });
});

it("agrees with the price table's own sums, for every model that it lists", async () => {
  const timestamp = new Date("2025-09-01T18:00:00Z");
  const start = BigInt(+timestamp) * 1_000_000n;
  let compared = 0;
  for (const { id: provider, models } of await waitForUpdate()) {
    for (const { id: model } of models) {
      for (const [input, output, read, write] of [
        [1234, 567, 0, 0],
        [90_000, 800, 70_001, 12_345],
        [900_000, 800, 70_001, 0],
      ]) {
        const counts = {
          input_tokens: input,
          output_tokens: output,
          cache_read_tokens: read,
          cache_write_tokens: write,
        };
        const expected = calcPrice(counts, model, { providerId: provider, timestamp })?.total_price;
        if (expected === undefined) continue;
        const usage = { inputTokens: input, outputTokens: output, cacheReadTokens: read, cacheWriteTokens: write };
        const price = listPrice({ model, provider, usage: { ...usage, inputAudio: 0 }, start }).usd;
        expect(price, `${provider} ${model}`).toBeCloseTo(expected, 11);
        compared++;
      }
    }
  }
  expect(compared).toBeGreaterThan(1000);
});

const LATELY = `${Date.parse("2026-11-01")}000000`;
const billed = (model, more) =>
  explain(declared([call(model, { [GEN_AI.cacheReadTokens]: 0, ...more }, { start: LATELY, end: LATELY })]));
const advisor = (model) => ({ [ATTR.otherModels]: JSON.stringify({ [model]: { input: 1000, output: 200 } }) });

it.each([
  ["the flex tier", "gpt-5-mini", { "openai.response.service_tier": "flex" }, 0.0225],
  [
    "the priority tier, as asked for",
    "gpt-5-mini",
    { "llm.invocation_parameters": '{"service_tier":"priority"}' },
    0.081,
  ],
  [
    "the tier that was served",
    "gpt-5-mini",
    { "openai.request.service_tier": "priority", "openai.response.service_tier": "default" },
    0.045,
  ],
  ["a batch", "claude-sonnet-4-6", { [ATTR.serviceTier]: "batch" }, 0.225],
  ["audio", "gemini-2.5-flash", { "llm.token_count.prompt_details.audio": 50_000 }, 0.09],
  ["an advisor", "claude-sonnet-4-6", advisor("claude-opus-4-7"), 0.46],
  ["a cost in the raw response", "gpt-4o", { "output.value": '{"choices":[],"usage":{"cost":0.5}}' }, 0.5],
  ["an answer that is about a cost", "gpt-4o", { "output.value": '{"service_tier":"gold","usage":{"cost":45}}' }, 0.35],
  ["a cost in two parts", "gpt-4o", { "llm.cost.prompt": 0.25, "llm.cost.completion": 0.5 }, 0.75],
])("prices %s", (_, model, more, cost) => {
  const { usage, gapKinds } = billed(model, more);
  expect([usage.costUsd, gapKinds.includes("missing-usage")]).toEqual([cost, false]);
});

it.each([
  ['"fast" tier', "claude-opus-4-8", { [ATTR.serviceTier]: "fast" }],
  ["its audio", "gpt-4o-audio-preview", { [ATTR.inputAudioTokens]: 10 }],
  ["audio tokens are not recorded", "gpt-realtime", {}],
  ["a model that it consulted", "claude-sonnet-4-6", advisor("our-own-model")],
])("gives no cost, and a gap that names %s", (words, model, more) => {
  const { usage, gaps } = billed(model, more);
  expect(usage.costUsd).toBeNull();
  expect(gaps.map(({ message }) => message)).toContainEqual(expect.stringContaining(words));
});

it.each([
  ["an advisor's tokens", SONNET, advisor("claude-opus-4-7"), [101_000, 10_200, false]],
  [
    "Gemini's thinking, from the total",
    "gemini-2.5-flash",
    { "llm.token_count.total": 114_000 },
    [100_000, 14_000, false],
  ],
  [
    "a cache that the input left out",
    SONNET,
    { [GEN_AI.cacheReadTokens]: 500, "gen_ai.usage.total_tokens": 110_500 },
    [100_500, 10_000, false],
  ],
  ["no more than it can explain", SONNET, { "gen_ai.usage.total_tokens": 114_000 }, [100_000, 10_000, true]],
])("counts %s", (_, model, more, expected) => {
  const { usage, gapKinds } = billed(model, more);
  expect([usage.inputTokens, usage.outputTokens, gapKinds.includes("missing-usage")]).toEqual(expected);
});

it.each(["prompt", "input"])("reads Langfuse's cached tokens under %s_tokens_details", (side) => {
  const counts = { [`${side}_tokens`]: 2000, output_tokens: 10, [`${side}_tokens_details`]: { cached_tokens: 1500 } };
  const generation = {
    "langfuse.observation.type": "generation",
    "langfuse.observation.usage_details": JSON.stringify(counts),
  };
  expect(explain(declared([[generation]])).usage).toMatchObject({
    inputTokens: 2000,
    outputTokens: 10,
    cacheReadTokens: 1500,
  });
});
