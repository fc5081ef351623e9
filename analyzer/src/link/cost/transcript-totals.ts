// A transcript may leave calls out, or state tokens and cost only for the whole run.
import { ATTR, COMPACTION, GEN_AI } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { amount } from "../../read/dialects/fields.ts";
import type { CallUsage } from "../../read/dialects/usage.ts";
import type { Event } from "../../read/event.ts";
import type { Gaps } from "../../read/gaps.ts";

/** Any other root span only repeats its calls' counts. */
export function statedTotals({ kind, span }: Event): CallUsage | undefined {
  if (kind !== "run" || span.scope.name !== "headwater.transcript") return undefined;
  const { attributes } = span;
  return {
    inputTokens: amount(attributes[GEN_AI.inputTokens]),
    outputTokens: amount(attributes[GEN_AI.outputTokens]),
    cacheReadTokens: amount(attributes[GEN_AI.cacheReadTokens]),
    cacheWriteTokens: amount(attributes[GEN_AI.cacheWriteTokens]),
    costUsd: amount(attributes[ATTR.cost]),
  };
}

/** A price depends on each call's model and size, so a sum of tokens has none. */
export function tellOfUnpricedTotals(events: Stream<Event>, gaps: Gaps): void {
  const tokens = { beyondCalls: 0 };
  events.each((event) => {
    tokens.beyondCalls += statedTotals(event)?.inputTokens ?? 0;
    if (event.kind === "model") tokens.beyondCalls -= event.usage?.inputTokens ?? 0;
  }, tokens);
  events.finally(() => {
    if (tokens.beyondCalls > 0)
      gaps.add("missing-usage", "Some tokens are known only as a total, which has no price, so the run has no cost.");
  });
}

/** Where the call that wrote a summary is recorded, it stands just before it. */
export function tellOfUncountedSummaries(events: Stream<Event>, gaps: Gaps): void {
  const last = { wasCall: false };
  events.each((event) => {
    if (!last.wasCall && event.tags?.includes(COMPACTION) && ATTR.sourceMessage in event.span.attributes)
      gaps.add(
        "missing-usage",
        "The call that wrote the summary in {n} is not recorded, so the run's totals are too low.",
        event,
      );
    last.wasCall = event.kind === "model";
  }, last);
}
