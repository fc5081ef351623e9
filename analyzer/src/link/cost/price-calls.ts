import { oneLine } from "@headwater/model";
import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { type Event, isMetered, markInferred } from "../../read/event.ts";
import type { Gaps } from "../../read/gaps.ts";
import { listPrice } from "./list-price.ts";
import { statedTotals, tellOfUncountedSummaries, tellOfUnpricedTotals } from "./transcript-totals.ts";

/** Gives a cost to each model call that states none, and reports what the run's totals lack. */
export function priceCalls(events: Stream<Event>, gaps: Gaps): void {
  const doubts = new UndoableMap<Event, string>();
  events.each((call) => {
    if (!isBilled(call) || hasCost(call)) return;
    const { usd, doubt } = listPrice(call);
    if (doubt) doubts.set(call, doubt);
    if (usd === undefined) return;
    amend(call, { usage: { ...call.usage, costUsd: usd } });
    markInferred(call, "cost");
  });
  const someCounted = events.some((call) => isBilled(call) && hasTokens(call));
  const somePriced = events.some((call) => isBilled(call) && hasCost(call));
  const hasTotalTokens = events.some((event) => statedTotals(event)?.inputTokens != null);
  const hasTotalCost = events.some((event) => statedTotals(event)?.costUsd != null);
  if (hasTotalTokens && !hasTotalCost) tellOfUnpricedTotals(events, gaps);
  if (someCounted && !hasTotalTokens) tellOfUncountedSummaries(events, gaps);
  events.each((call) => {
    if (!isBilled(call)) return;
    const lack = (message: string): void => gaps.add("missing-usage", message, call);
    if (call.usage?.isOfLastRequest)
      lack("Only the last request of {n} has its tokens recorded, so the run's totals are too low.");
    if (call.usage?.fallsShort)
      lack("The stated total of {n} is more than input and output, so the run's totals are too low.");
    const doubt = doubts.get(call);
    if (hasTotalTokens && call.usage?.inputTokens == null) {
      lack("Tokens are stated only for the whole run, and not for {n}.");
    } else if (someCounted && !hasTokens(call)) {
      lack("No tokens are recorded for {n}, so the run's totals are too low.");
    } else if (!hasTotalCost && (doubt || (somePriced && !hasCost(call)))) {
      const cost = `The cost of {n} (${oneLine(call.model ?? "an unnamed model", 60)})`;
      if (hasCost(call)) lack(`${cost} may be too high: ${doubt}.`);
      else lack(`${cost} is not known, so the run has no total cost${doubt ? `: ${doubt}` : ""}.`);
    }
  });
}

/** A call that failed before it used a token is free. */
export function isBilled(event: Event): boolean {
  return isMetered(event) && (event.status !== "error" || hasTokens(event));
}

function hasTokens({ usage }: Event): boolean {
  return usage?.inputTokens != null || usage?.outputTokens != null;
}

export function hasCost({ usage }: Event): boolean {
  return usage?.costUsd != null;
}
