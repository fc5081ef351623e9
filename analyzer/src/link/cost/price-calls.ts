import { oneLine } from "@headwater/model";
import { amend, type Stream } from "../../common/flow.ts";
import { type Event, markInferred } from "../../read/event.ts";
import type { Gaps } from "../../read/gaps.ts";
import { listPrice } from "./list-price.ts";

/** Gives a cost to each model call that states none, and reports what the run's totals lack. */
export function priceCalls(events: Stream<Event>, gaps: Gaps): void {
  events.each((call) => {
    const costUsd = isBilled(call) && !hasCost(call) ? listPrice(call) : undefined;
    if (costUsd === undefined) return;
    amend(call, { usage: { ...call.usage, costUsd } });
    markInferred(call, "cost");
  });
  const someCounted = events.some((call) => isBilled(call) && hasTokens(call));
  const somePriced = events.some((call) => isBilled(call) && hasCost(call));
  events.each((call) => {
    if (!isBilled(call)) return;
    if (someCounted && !hasTokens(call)) {
      gaps.add("missing-usage", "No tokens are recorded for {n}, so the run's totals are too low.", call);
    } else if (somePriced && !hasCost(call)) {
      const model = oneLine(call.model ?? "an unnamed model", 60);
      gaps.add("missing-usage", `The cost of {n} (${model}) is not known, so the run has no total cost.`, call);
    }
  });
}

/** A call that failed before it used a token is free. */
export function isBilled(event: Event): boolean {
  return event.kind === "model" && (event.status !== "error" || hasTokens(event));
}

function hasTokens({ usage }: Event): boolean {
  return usage?.inputTokens != null || usage?.outputTokens != null;
}

export function hasCost({ usage }: Event): boolean {
  return usage?.costUsd != null;
}
