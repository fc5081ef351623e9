// biome-ignore lint/correctness/noNodejsModules: the table is loaded only when a run has tokens to price
import { createRequire } from "node:module";
import { type Json, oneLine, STANDARD_TIER, sameJson } from "@headwater/model";
import type * as Prices from "@pydantic/genai-prices";
import { remembered } from "../../common/remembered.ts";
import { type CallUsage, usageFrom } from "../../read/dialects/usage.ts";
import { type Event, hasRealTime } from "../../read/event.ts";

/** These run a model on the user's own machine, where a vendor's price for it does not apply. */
const SELF_HOSTED = /ollama|vllm|llama[._-]?cpp|lm[._-]?studio|sglang|local|^oss$/i;
/** A call with no time takes the table's last price. The table would otherwise ask the clock. */
const UNDATED = Date.parse("2100-01-01T12:00:00Z");
const DAY_MS = 86_400_000;
/** OpenAI caches a prompt of this length without being asked. */
const CACHED_UNASKED = 1024;

let table: typeof Prices | undefined;

/** With neither field, the model or its tokens are not known. */
export interface Price {
  usd?: number;
  /** Why there is no price, or why it may be too high. It completes a sentence about the call. */
  doubt?: string;
}

/** What a model call cost in US dollars at the list price of its day. */
export function listPrice(call: Event): Price {
  const { model, provider, usage = {} } = call;
  if (!model || SELF_HOSTED.test(provider ?? "")) return {};
  const price = priceOf(model, provider, timeOf(call), usage);
  for (const { usd } of consultedBy(call)) {
    if (usd === undefined) return { doubt: "no price is listed for a model that it consulted" };
    if (price.usd !== undefined) price.usd += usd;
  }
  return price;
}

/** The other models that a call used, each with its tokens and their list price. */
export function consultedBy(call: Event): { model: string; usage: CallUsage; usd?: number }[] {
  return Object.entries(call.usage?.otherModels ?? {}).map(([model, counts]) => {
    const usage = usageFrom(counts);
    return { model, usage, usd: priceOf(model, call.provider, timeOf(call), usage).usd };
  });
}

const timeOf = (call: Event): number => (hasRealTime(call) ? Number(call.start / 1_000_000n) : UNDATED);

function priceOf(model: string, provider: string | undefined, time: number, usage: CallUsage): Price {
  if (usage.inputTokens == null) return {};
  const listed = listingOn(JSON.stringify([model, provider, Math.floor(time / DAY_MS)]));
  if (!listed) return {};
  const { rates } = listed;
  const { inputAudio, outputAudio, tier = STANDARD_TIER } = usage;
  // Other models have one rate for all that they are sent, unless another is listed.
  if (/audio|realtime/i.test(model)) {
    if (inputAudio === undefined && outputAudio === undefined) return { doubt: "its audio tokens are not recorded" };
    if ((inputAudio && !rates.input_audio_mtok) || (outputAudio && !rates.output_audio_mtok))
      return { doubt: "no price is listed for its audio" };
  }
  const tokens: Tokens = {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens ?? 0,
    cache_read_tokens: usage.cacheReadTokens ?? 0,
    cache_write_tokens: usage.cacheWriteTokens ?? 0,
    cache_write_1h_tokens: usage.cacheWrite1h ?? 0,
    input_audio_tokens: inputAudio ?? 0,
    output_audio_tokens: outputAudio ?? 0,
  };
  const price =
    listed.isPlain && tier === STANDARD_TIER && areCountsPlain(tokens)
      ? { model_price: rates, total_price: multiplied(tokens, rates) }
      : lookUp(model, provider, time, tokens, tier);
  if (!price) return { doubt: "its counts of tokens do not settle a price" };
  // Where the table has no rates for a tier, it gives the standard ones.
  if (
    tier !== STANDARD_TIER &&
    sameJson(price.model_price as Json, lookUp(model, provider, time, {})?.model_price as Json)
  )
    return { doubt: `no price is listed for its "${oneLine(tier, 30)}" tier` };
  if (usage.outputTokens == null && price.model_price.output_mtok) return {};
  const mayBeCached = listed.cachesUnasked && usage.cacheReadTokens == null && usage.inputTokens >= CACHED_UNASKED;
  return { usd: price.total_price, doubt: mayBeCached ? "its cached tokens are not recorded" : undefined };
}

type Tokens = Record<
  `${"input" | "output" | `cache_${"read" | "write" | "write_1h"}` | `${"in" | "out"}put_audio`}_tokens`,
  number
>;

interface Listing {
  rates: Prices.ModelPrice;
  isPlain: boolean;
  cachesUnasked: boolean;
}

/**
 * The table searches its models and checks their rates anew for each call, which would be a tenth of an analysis.
 * So a day's rates are kept, and where they hold all day and are for tokens alone, they are applied here.
 */
const listingOn = remembered((key): Listing | undefined => {
  const [model, provider, day] = JSON.parse(key) as [string, string | null, number];
  const found = lookUp(model, provider ?? undefined, day * DAY_MS, {});
  if (!found) return undefined;
  const [{ prices }, rates] = [found.model, found.model_price];
  const changesInDay = Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === "time_of_date");
  return {
    rates,
    isPlain: !changesInDay && !rates.requests_kcount,
    cachesUnasked: found.provider.id === "openai" && rates.cache_read_mtok !== undefined,
  };
});

function areCountsPlain(tokens: Tokens): boolean {
  return (
    tokens.cache_write_1h_tokens + tokens.input_audio_tokens + tokens.output_audio_tokens === 0 &&
    tokens.cache_read_tokens + tokens.cache_write_tokens <= tokens.input_tokens
  );
}

/** Cached tokens are part of the input, and cost as much as the rest unless they have a rate of their own. */
function multiplied(tokens: Tokens, rates: Prices.ModelPrice): number {
  const cost = (count: number, rate: Prices.ModelPrice[string] = 0): number => {
    const perMillion =
      typeof rate === "number"
        ? rate
        : (rate.tiers.findLast(({ start }) => tokens.input_tokens > start)?.price ?? rate.base);
    return (perMillion * count) / 1e6;
  };
  const { input_mtok, output_mtok, cache_read_mtok = input_mtok, cache_write_mtok = input_mtok } = rates;
  return (
    cost(tokens.input_tokens - tokens.cache_read_tokens - tokens.cache_write_tokens, input_mtok) +
    cost(tokens.cache_write_tokens, cache_write_mtok) +
    cost(tokens.cache_read_tokens, cache_read_mtok) +
    cost(tokens.output_tokens, output_mtok)
  );
}

function lookUp(
  model: string,
  provider: string | undefined,
  time: number,
  tokens: Partial<Tokens>,
  tier = STANDARD_TIER,
): Prices.PriceCalculation | undefined {
  // The table is the one inside the package. Only `updatePrices`, which is never called, could change it.
  table ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  const counted = Object.fromEntries(Object.entries(tokens).filter(([, count]) => count > 0));
  const priceContext =
    tier === STANDARD_TIER ? undefined : { [tier === "batch" ? "processing" : "service_tier"]: tier };
  for (const [providerId, name] of spellings(provider, model)) {
    try {
      const price = table.calcPrice(counted, name, { providerId, priceContext, timestamp: new Date(time) });
      if (price) return price;
    } catch {
      // The counts contradict each other, such as more cached tokens than input.
      return undefined;
    }
  }
  return undefined;
}

/** Routers write `openai/gpt-4o`, and frameworks often give their own name, or their client's, as the provider. */
function spellings(provider: string | undefined, model: string): [provider: string | undefined, model: string][] {
  const [prefix, ...rest] = model.replace(/^models\//, "").split("/");
  const stated: [string, string][] = provider === undefined ? [] : [[provider, model]];
  return [...stated, rest.length > 0 ? [prefix, rest.join("/")] : [undefined, prefix]];
}
