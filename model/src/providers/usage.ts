// The usage objects of OpenAI, Anthropic, Gemini, Bedrock, LangChain, Vercel and the routers that imitate them.
import { canonicalJson, isObject, type Json, type JsonObject, setKey } from "../plumbing/json.ts";
import { countOf, fieldsOf, label } from "../plumbing/loose-fields.ts";
import { ATTR, GEN_AI } from "../records/attributes.ts";

export interface TokenCounts {
  /** Includes the cache counts and audio. */
  input?: number;
  /** Includes reasoning and audio. */
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** Of the tokens written to the cache, those that are kept for an hour. */
  cacheWrite1h?: number;
  inputAudio?: number;
  outputAudio?: number;
}

/** What one model call is billed for. */
export interface Billed extends TokenCounts {
  /** As its source states it. */
  costUsd?: number;
  /** `standard`, or the provider's name for another. */
  tier?: string;
  /** What an advisor used during the call, by model. The call's own counts leave it out. */
  otherModels?: Record<string, TokenCounts>;
}

/** The usage in a whole response, or in a LangChain message. */
export function responseUsage(response: Json | undefined): Billed {
  const outer = fieldsOf(response);
  const [generation] = Array.isArray(outer.generations) ? outer.generations.flat() : [];
  const message = fieldsOf(fieldsOf(generation).message ?? outer);
  const fields = fieldsOf(message.kwargs ?? message);
  const about = fieldsOf(fields.response_metadata ?? outer.llm_output);
  const billed = readUsage(
    fields.usage ?? fields.usage_metadata ?? fields.usageMetadata ?? about.token_usage ?? about.usage,
  );
  billed.tier ??= tierOf(
    fields.service_tier ?? fieldsOf(fields.serviceTier).type ?? fields.serviceTier ?? about.service_tier,
  );
  return billed;
}

export function readUsage(usage: Json | undefined): Billed {
  const fields = fieldsOf(usage);
  const billed: Billed = {
    ...readCounts(fields),
    costUsd: countOf(fields.cost),
    tier: tierOf(fields.speed, fields.service_tier ?? fields.serviceTier ?? fields.trafficType ?? fields.traffic_type),
  };
  // Anthropic's totals count the iterations of type `message` alone. An advisor's and a compaction's are billed too.
  for (const iteration of Array.isArray(fields.iterations) ? fields.iterations.filter(isObject) : []) {
    const model = label(iteration.model);
    if (iteration.type === "compaction") addCounts(billed, readCounts(iteration));
    else if (iteration.type === "advisor_message") {
      const others = billed.otherModels ?? {};
      const name = model ?? "advisor";
      setKey(others, name, addCounts(Object.hasOwn(others, name) ? others[name] : {}, readCounts(iteration)));
      billed.otherModels = others;
    }
  }
  return billed;
}

export const STANDARD_TIER = "standard";

/** The tier that a provider's settings name, in lower case. Any other outranks the standard one. */
export function tierOf(...stated: (Json | undefined)[]): string | undefined {
  const tiers = stated
    .map((tier) => (typeof tier === "string" ? tier.toLowerCase().replace(/^on_demand_/, "") : ""))
    .filter((tier) => /^[a-z]/.test(tier) && tier !== "auto" && !tier.endsWith("unspecified"));
  const other = tiers.find((tier) => !/^(?:default|normal|standard(?:_only)?|on_demand)$/.test(tier));
  return other ?? (tiers.length > 0 ? STANDARD_TIER : undefined);
}

export function usageAttributes(billed: Billed): Record<string, Json | undefined> {
  return {
    [GEN_AI.inputTokens]: billed.input,
    [GEN_AI.outputTokens]: billed.output,
    [GEN_AI.cacheReadTokens]: billed.cacheRead,
    [GEN_AI.cacheWriteTokens]: billed.cacheWrite,
    [ATTR.cacheWrite1hTokens]: billed.cacheWrite1h || undefined,
    [ATTR.inputAudioTokens]: billed.inputAudio || undefined,
    [ATTR.outputAudioTokens]: billed.outputAudio || undefined,
    [ATTR.serviceTier]: billed.tier === STANDARD_TIER ? undefined : billed.tier,
    [ATTR.otherModels]: billed.otherModels && canonicalJson(billed.otherModels),
    [ATTR.cost]: billed.costUsd,
  };
}

function readCounts(usage: JsonObject): TokenCounts {
  const counts = countsByName(usage);
  const first = (...names: string[]): number | undefined =>
    names.map((name) => counts.get(name)).find((count) => count !== undefined);
  // Anthropic and Bedrock leave the cache out of their input count. A router that copies their keys does not.
  const [readApart, writtenApart] = [first("cachereadinput"), first("cachecreationinput", "cachewriteinput")];
  const isApart = !counts.has("prompt") && first("cachedinput", "in.cached") === undefined;
  const cacheRead =
    readApart ||
    (first("in.cached", "in.cacheread", "cachedinput", "cachedcontent", "promptcachehit", "cacheread", "cached") ??
      readApart);
  const cacheWrite = writtenApart || (first("in.cachewrite", "in.cachecreation", "cachewrite") ?? writtenApart);
  const given = first("prompt", "input");
  const cached = isApart ? (readApart ?? 0) + (writtenApart ?? 0) : 0;
  const [answer, total] = [first("completion", "output", "candidates", "response"), first("total")];
  const isCounted = cached > 0 && total === (given ?? 0) + (answer ?? 0);
  const input = given === undefined ? undefined : given + (isCounted ? 0 : cached) + (first("tooluseprompt") ?? 0);
  const thoughts = first("thoughts");
  const output = thoughts === undefined || total === (input ?? 0) + (answer ?? 0) ? answer : (answer ?? 0) + thoughts;
  const tokens = {
    input,
    output,
    cacheRead,
    cacheWrite,
    cacheWrite1h: first("cachecreation.ephemeral1hinput"),
    inputAudio: first("in.audio"),
    outputAudio: first("out.audio"),
  };
  // Gemini's copy of OpenAI's API shows its reasoning only in the total.
  const rest = restOfTotal(
    tokens,
    total,
    first("out.reasoning", "reasoning", "reasoningoutput"),
    counts.has("completion"),
  );
  return rest?.side ? addCounts(tokens, { [rest.side]: rest.tokens }) : tokens;
}

/** What a total has beyond the input and the output, and which of them left it out, if that can be told. */
export function restOfTotal(
  { input, output, cacheRead = 0, cacheWrite = 0 }: TokenCounts,
  total: number | undefined,
  reasoning: number | undefined,
  mayHideReasoning: boolean,
): { tokens: number; side?: "input" | "output" } | undefined {
  if (total === undefined || input === undefined || output === undefined || total <= input + output) return undefined;
  const tokens = total - input - output;
  if (tokens === reasoning) return { tokens, side: "output" };
  if ([cacheRead + cacheWrite, cacheRead, cacheWrite].includes(tokens)) return { tokens, side: "input" };
  return { tokens, side: mayHideReasoning && !reasoning ? "output" : undefined };
}

/** `prompt_tokens`, `promptTokens` and `promptTokenCount` are all `prompt`. The details of each side are under `in.` and `out.`. */
function countsByName(usage: JsonObject): Map<string, number> {
  const counts = new Map<string, number>();
  const add = (name: string, value: Json | undefined): void => {
    const count = countOf(value);
    if (count !== undefined && !counts.get(name)) counts.set(name, count);
  };
  for (const [key, value] of Object.entries(usage)) {
    const name = plainName(key);
    const group = name
      .replace(/^(?:prompt|input)details$/, "in")
      .replace(/^(?:completion|output|candidates|response)details$/, "out");
    if (isObject(value)) for (const detail in value) add(`${group}.${plainName(detail)}`, value[detail]);
    else if (Array.isArray(value)) {
      for (const { modality, tokenCount, token_count } of value.filter(isObject))
        add(`${group}.${plainName(label(modality) ?? "")}`, tokenCount ?? token_count);
    } else add(name, value);
  }
  return counts;
}

/** LangChain puts the service tier before the name of a detail. */
function plainName(key: string): string {
  return key.toLowerCase().replace(/^(?:priority|flex)_|_|tokens?(?:_?count)?/g, "");
}

function addCounts(sum: TokenCounts, more: TokenCounts): TokenCounts {
  for (const [key, count] of Object.entries(more) as [keyof TokenCounts, number | undefined][]) {
    if (count !== undefined) sum[key] = (sum[key] ?? 0) + count;
  }
  return sum;
}
