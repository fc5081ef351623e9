// biome-ignore lint/correctness/noNodejsModules: the table is loaded only when a run has tokens to price
import { createRequire } from "node:module";
import { ATTR } from "@headwater/model";
import type * as Prices from "@pydantic/genai-prices";
import { amount } from "../dialects/fields.ts";
import { type Event, hasRealTime } from "../events/event.ts";

/** These run a model on the user's own machine, where a vendor's price for it does not apply. */
const SELF_HOSTED = /ollama|vllm|llama[._-]?cpp|lm[._-]?studio|sglang|local|^oss$/i;
/** A call with no time takes the table's last price. The table would otherwise ask the clock. */
const UNDATED = new Date("2100-01-01T12:00:00Z");

let table: typeof Prices | undefined;

/** What a model call cost in US dollars at the list price of its day, or undefined if that cannot be known. */
export function listPrice(call: Event): number | undefined {
  const { model, provider, usage } = call;
  if (!model || usage?.inputTokens == null || SELF_HOSTED.test(provider ?? "")) return undefined;
  const tokens = Object.entries({
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    cache_write_1h_tokens: amount(call.span.attributes[ATTR.cacheWrite1hTokens]),
  }).filter((entry): entry is [string, number] => Boolean(entry[1]));
  const timestamp = hasRealTime(call) ? new Date(Number(call.start / 1_000_000n)) : UNDATED;

  // The table is the one inside the package. Only `updatePrices`, which is never called, could change it.
  table ??= createRequire(import.meta.url)("@pydantic/genai-prices") as typeof Prices;
  for (const [providerId, name] of spellings(provider, model)) {
    let price: Prices.PriceCalculationResult;
    try {
      price = table.calcPrice(Object.fromEntries(tokens), name, { providerId, timestamp });
    } catch {
      // The counts contradict each other, such as more cached tokens than input.
      return undefined;
    }
    if (price) return usage.outputTokens == null && price.model_price.output_mtok ? undefined : price.total_price;
  }
  return undefined;
}

/** Routers write `openai/gpt-4o`, and frameworks often give their own name, or their client's, as the provider. */
function spellings(provider: string | undefined, model: string): [provider: string | undefined, model: string][] {
  const [prefix, ...rest] = model.replace(/^models\//, "").split("/");
  const stated: [string, string][] = provider === undefined ? [] : [[provider, model]];
  return [...stated, rest.length > 0 ? [prefix, rest.join("/")] : [undefined, prefix]];
}
