import { expect, test } from "vitest";
import { readUsage, responseUsage, usageAttributes } from "./usage.ts";

// Each was sent 1000 tokens, 300 of them from the cache, and wrote 50, 20 of them reasoning.
// biome-ignore format: a table
test.each([
  ["OpenAI chat", { prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050, prompt_tokens_details: { cached_tokens: 300 }, completion_tokens_details: { reasoning_tokens: 20 } }],
  ["Responses", { input_tokens: 1000, output_tokens: 50, input_tokens_details: { cached_tokens: 300 } }],
  ["Anthropic", { input_tokens: 600, output_tokens: 50, cache_read_input_tokens: 300, cache_creation_input_tokens: 100 }],
  ["Anthropic through a router", { prompt_tokens: 1000, completion_tokens: 50, cache_read_input_tokens: 300 }],
  ["Bedrock", { inputTokens: 700, outputTokens: 50, totalTokens: 1050, cacheReadInputTokens: 300 }],
  ["Gemini", { promptTokenCount: 900, toolUsePromptTokenCount: 100, candidatesTokenCount: 30, thoughtsTokenCount: 20, cachedContentTokenCount: 300 }],
  ["Gemini as OpenAI", { prompt_tokens: 1000, completion_tokens: 30, total_tokens: 1050, prompt_tokens_details: { cached_tokens: 300 } }],
  ["DeepSeek", { prompt_tokens: 1000, completion_tokens: 50, prompt_cache_hit_tokens: 300 }],
  ["LangChain", { input_tokens: 1000, output_tokens: 50, input_token_details: { flex: 700, flex_cache_read: 300 } }],
  ["Vercel", { inputTokens: 1000, outputTokens: 30, reasoningTokens: 20, cachedInputTokens: 300, totalTokens: 1050 }],
  ["Codex", { input_tokens: 1000, cached_input_tokens: 300, output_tokens: 50, reasoning_output_tokens: 20 }],
])("the usage of %s counts the cache and reasoning once", (_, usage) => {
  expect(readUsage(usage)).toMatchObject({ input: 1000, output: 50, cacheRead: 300 });
});

test("audio is read from details and from modalities", () => {
  expect(readUsage({ completion_tokens_details: { audio_tokens: 7 } }).outputAudio).toBe(7);
  expect(readUsage({ promptTokensDetails: [{ modality: "AUDIO", tokenCount: 9 }] }).inputAudio).toBe(9);
});

test("a compaction is added to the call, and an advisor is kept apart", () => {
  const iterations = [
    { type: "compaction", input_tokens: 9000, output_tokens: 400 },
    { type: "advisor_message", model: "wise", input_tokens: 70, output_tokens: 8 },
    { type: "message", input_tokens: 500, output_tokens: 20 },
  ];
  expect(readUsage({ input_tokens: 500, output_tokens: 20, iterations })).toMatchObject({
    input: 9500,
    output: 420,
    otherModels: { wise: { input: 70, output: 8 } },
  });
});

test.each([
  [{ service_tier: "flex", usage: {} }, "flex"],
  [{ usage: { speed: "fast", service_tier: "standard" } }, "fast"],
  [{ usage: { speed: "standard", service_tier: "batch" } }, "batch"],
  [{ usageMetadata: { trafficType: "ON_DEMAND_PRIORITY" } }, "priority"],
  [{ service_tier: "default", usage: {} }, undefined],
])("the tier of %j is recorded as %s", (response, tier) => {
  expect(usageAttributes(responseUsage(response))["headwater.usage.service_tier"]).toBe(tier);
});
