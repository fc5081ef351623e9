// biome-ignore lint/correctness/noNodejsModules: the table is loaded only when a run has tokens to price
import { createRequire } from "node:module";
import { ATTR } from "@headwater/model";
import type * as Prices from "@pydantic/genai-prices";
import { remembered } from "../../common/remembered.ts";
import { amount } from "../../read/dialects/fields.ts";
import { type Event, hasRealTime } from "../../read/event.ts";

/** These run a model on the user's own machine, where a vendor's price for it does not apply. */
const SELF_HOSTED = /ollama|vllm|llama[._-]?cpp|lm[._-]?studio|sglang|local|^oss$/i;
/** A call with no time takes the table's last price. The table would otherwise ask the clock. */
const UNDATED = Date.parse("2100-01-01T12:00:00Z");
const DAY_MS = 86_400_000;

let table: typeof Prices | undefined;

/** What a model call cost in US dollars at the list price of its day, or undefined if that cannot be known. */
export function listPrice(call: Event): number | undefined {
  const { model, provider, usage } = call;
  if (!model || usage?.inputTokens == null || SELF_HOSTED.test(provider ?? "")) return undefined;
  const tokens: Tokens = {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens ?? 0,
    cache_read_tokens: usage.cacheReadTokens ?? 0,
    cache_write_tokens: usage.cacheWriteTokens ?? 0,
    cache_write_1h_tokens: amount(call.span.attributes[ATTR.cacheWrite1hTokens]) ?? 0,
  };
  const time = hasRealTime(call) ? Number(call.start / 1_000_000n) : UNDATED;
  const listed = listingOn(JSON.stringify([model, provider, Math.floor(time / DAY_MS)]));
  if (!listed) return undefined;
  const price =
    listed.isPlain && areCountsPlain(tokens)
      ? { model_price: listed.rates, total_price: multiplied(tokens, listed.rates) }
      : lookUp(model, provider, time, tokens);
  return usage.outputTokens == null && price?.model_price.output_mtok ? undefined : price?.total_price;
}

type Tokens = Record<`${"input" | "output" | "cache_read" | "cache_write" | "cache_write_1h"}_tokens`, number>;

/**
 * The table searches its models and checks their rates anew for each call, which would be a tenth of an analysis.
 * So a day's rates are kept, and where they hold all day and are for tokens alone, they are applied here.
 */
const listingOn = remembered((key): { rates: Prices.ModelPrice; isPlain: boolean } | undefined => {
  const [model, provider, day] = JSON.parse(key) as [string, string | null, number];
  const found = lookUp(model, provider ?? undefined, day * DAY_MS, {});
  if (!found) return undefined;
  const { prices } = found.model;
  const changesInDay = Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === "time_of_date");
  return { rates: found.model_price, isPlain: !changesInDay && !found.model_price.requests_kcount };
});

function areCountsPlain(tokens: Tokens): boolean {
  return (
    tokens.cache_write_1h_tokens === 0 && tokens.cache_read_tokens + tokens.cache_write_tokens <= tokens.input_tokens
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
): Prices.PriceCalculation | undefined {
  // The table is the one inside the package. Only `updatePrices`, which is never called, could change it.
  table ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  const counted = Object.fromEntries(Object.entries(tokens).filter(([, count]) => count > 0));
  for (const [providerId, name] of spellings(provider, model)) {
    try {
      const price = table.calcPrice(counted, name, { providerId, timestamp: new Date(time) });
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
