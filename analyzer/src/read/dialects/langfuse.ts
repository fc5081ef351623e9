import { type EventKind, type JsonObject, readUsage } from "@headwater/model";
import type { Dialect } from "./dialect.ts";
import { readExchange } from "./exchange.ts";
import { amount, object, text, total } from "./fields.ts";
import { type CallUsage, usageFrom } from "./usage.ts";

const KINDS = new Map<unknown, EventKind>([
  ["generation", "model"],
  ["embedding", "model"],
  ["tool", "tool"],
  ["retriever", "tool"],
  ["agent", "agent"],
]);

/** The attributes of Langfuse's SDKs. An observation in a downloaded trace is given the same ones. */
export const langfuse: Dialect = ({ attributes }, known) => {
  const type = text(attributes["langfuse.observation.type"])?.toLowerCase();
  if (!type) return undefined;
  const field = (name: string): JsonObject[string] | undefined => attributes[`langfuse.observation.${name}`];
  const kind = known.kind ?? KINDS.get(type);
  const embeds = known.embeds ?? (type === "embedding" || undefined);
  const input = field("input") ?? (kind === "model" ? undefined : attributes["langfuse.trace.input"]);
  const costs = object(field("cost_details"));
  return {
    kind,
    embeds,
    ...(embeds ? {} : readExchange(kind, input, field("output"))),
    model: text(field("model.name")),
    usage: {
      ...readCounts(object(field("usage_details"))),
      costUsd: amount(costs.total) ?? total(...Object.values(costs)),
    },
  };
};

/** Langfuse counts cache and reasoning tokens apart from `input` and `output`, unless the total shows otherwise. */
function readCounts(counts: JsonObject): CallUsage {
  // Its SDKs may pass on the provider's own object.
  if (Object.keys(counts).some((key) => /_details$|token_?count$/i.test(key))) return usageFrom(readUsage(counts));
  const sum = (pattern: RegExp): number | undefined =>
    total(...Object.keys(counts).flatMap((key) => (pattern.test(key) ? counts[key] : [])));
  const input = sum(/^(?:input|(?:input|prompt)_tokens|promptTokens)$/);
  const output = sum(/^(?:output|(?:output|completion)_tokens|completionTokens)$/);
  const [allInput, allOutput] = [sum(/input|^prompt_?tokens$/i), sum(/output|^completion_?tokens$/i)];
  const isApart = (total(allInput, allOutput) ?? 0) <= (amount(counts.total) ?? Number.POSITIVE_INFINITY);
  return {
    inputTokens: isApart ? allInput : input,
    outputTokens: isApart ? allOutput : output,
    cacheReadTokens: sum(/cache_read|cached/),
    cacheWriteTokens: sum(/cache_(?:creation|write)/),
    inputAudio: sum(/^input_audio/),
    outputAudio: sum(/^output_audio/),
  };
}
