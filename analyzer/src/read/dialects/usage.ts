import {
  ATTR,
  type Billed,
  isObject,
  type Json,
  type JsonObject,
  responseUsage,
  restOfTotal,
  type TokenCounts,
  tierOf,
  type Usage,
} from "@headwater/model";
import { amount, object, total } from "./fields.ts";

/** A call's counts, with what else its price depends on. */
export interface CallUsage
  extends Partial<Usage>,
    Omit<Billed, "input" | "output" | "cacheRead" | "cacheWrite" | "costUsd"> {
  /** The span stands for several requests, and counts only the last. */
  isOfLastRequest?: boolean;
  /** Its stated total has tokens that are neither input nor output. */
  fallsShort?: boolean;
}

export function usageFrom({ input, output, cacheRead, cacheWrite, ...rest }: Billed): CallUsage {
  return {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    ...rest,
  };
}

const KEYS = {
  total: ["gen_ai.usage.total_tokens", "llm.token_count.total", "llm.usage.total_tokens", "ai.usage.totalTokens"],
  reasoning: [
    "gen_ai.usage.reasoning.output_tokens",
    "gen_ai.usage.reasoning_tokens",
    "llm.token_count.completion_details.reasoning",
    "ai.usage.reasoningTokens",
  ],
  cacheWrite1h: [ATTR.cacheWrite1hTokens, "anthropic.usage.cache_creation.ephemeral_1h_input_tokens"],
  inputAudio: [
    ATTR.inputAudioTokens,
    "llm.token_count.prompt_details.audio",
    "gen_ai.usage.details.input_audio_tokens",
  ],
  outputAudio: [
    ATTR.outputAudioTokens,
    "llm.token_count.completion_details.audio",
    "gen_ai.usage.details.output_audio_tokens",
  ],
  tier: [
    ATTR.serviceTier,
    "openai.response.service_tier",
    "gen_ai.openai.response.service_tier",
    "anthropic.response.service_tier",
    "speed",
  ],
  askedTier: ["openai.request.service_tier", "gen_ai.openai.request.service_tier"],
  settings: ["llm.invocation_parameters", "langfuse.observation.model.parameters"],
  response: ["output.value", "langfuse.observation.output", "gcp.vertex.agent.llm_response"],
};

/** Their APIs leave reasoning out of the output count, and so do many instrumentations. */
const COUNTS_REASONING_APART = /gemini|grok/i;

/**
 * Completes what the dialects read of a model call's usage. Instrumentations leave out parts of what the provider
 * said, so of their count and the one in the raw response, the larger stands.
 */
export function completeUsage(usage: CallUsage, attributes: JsonObject, model = ""): CallUsage {
  const first = (keys: string[]): Json | undefined => attributes[keys.find((key) => key in attributes) ?? ""];
  const response = rawResponse(first(KEYS.response), attributes);
  const raw = responseUsage(response);
  const compaction = (side: string): Json | undefined => attributes[`anthropic.usage.compaction.${side}_tokens`];
  const counts: TokenCounts = {
    input: larger(total(usage.inputTokens, compaction("input")), raw.input),
    output: larger(total(usage.outputTokens, compaction("output")), raw.output),
    cacheRead: larger(usage.cacheReadTokens, raw.cacheRead),
    // The response is content, so a zero that only it states would go with an erasure.
    cacheWrite: larger(usage.cacheWriteTokens, raw.cacheWrite || undefined),
  };
  const reasoning = amount(first(KEYS.reasoning)) ?? 0;
  const rest = restOfTotal(counts, amount(first(KEYS.total)), reasoning, COUNTS_REASONING_APART.test(model));
  if (rest?.side) counts[rest.side] = total(counts[rest.side], rest.tokens);
  // With no total, a part that was left out shows only where it is larger than its whole.
  const cached = (counts.cacheRead ?? 0) + (counts.cacheWrite ?? 0);
  if (counts.input !== undefined && cached > counts.input) counts.input += cached;
  if (counts.output !== undefined && reasoning > counts.output) counts.output += reasoning;

  const history = response.automatic_function_calling_history;
  return {
    ...usageFrom(counts),
    cacheWrite1h: usage.cacheWrite1h ?? amount(first(KEYS.cacheWrite1h)) ?? raw.cacheWrite1h,
    inputAudio: usage.inputAudio ?? amount(first(KEYS.inputAudio)) ?? raw.inputAudio,
    outputAudio: usage.outputAudio ?? amount(first(KEYS.outputAudio)) ?? raw.outputAudio,
    costUsd:
      usage.costUsd ??
      amount(attributes["gen_ai.cost.total_cost"]) ??
      total(attributes["llm.cost.prompt"], attributes["llm.cost.completion"]) ??
      raw.costUsd,
    // A provider may serve a call at another tier than was asked for.
    tier:
      usage.tier ??
      raw.tier ??
      tierOf(first(KEYS.tier)) ??
      tierOf(first(KEYS.askedTier)) ??
      askedTier(first(KEYS.settings)),
    otherModels: usage.otherModels ?? readOtherModels(attributes[ATTR.otherModels]) ?? raw.otherModels,
    isOfLastRequest: (Array.isArray(history) && history.length > 1) || undefined,
    fallsShort: (rest && !rest.side) || undefined,
  };
}

/** An output with none of these is the model's own structured answer, in which `usage` may mean anything. */
const RESPONSE_KEYS = ["choices", "candidates", "generations", "role", "object", "stopReason", "usage_metadata", "lc"];

/** Vercel keeps the provider's own usage under the provider's name. */
function rawResponse(output: Json | undefined, attributes: JsonObject): JsonObject {
  const response = object(output);
  if (RESPONSE_KEYS.some((key) => key in response)) return response;
  return Object.values(object(attributes["ai.response.providerMetadata"])).find(isObject) ?? {};
}

function askedTier(settings: Json | undefined): string | undefined {
  if (typeof settings === "string" && !/service_tier|speed/.test(settings)) return undefined;
  const { speed, service_tier } = object(settings);
  return tierOf(speed, service_tier);
}

function readOtherModels(stated: Json | undefined): Billed["otherModels"] {
  if (stated === undefined) return undefined;
  const checked = (counts: Json): TokenCounts =>
    Object.fromEntries(Object.entries(object(counts)).map(([name, count]) => [name, amount(count)]));
  return Object.fromEntries(Object.entries(object(stated)).map(([model, counts]) => [model, checked(counts)]));
}

function larger(a: Json | undefined, b: Json | undefined): number | undefined {
  const [one, other] = [amount(a), amount(b)];
  return one === undefined || other === undefined ? (one ?? other) : Math.max(one, other);
}
