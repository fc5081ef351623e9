import { groupBy, type Slice, type SliceSummary } from "@headwater/model";
import { count } from "../../common/collections.ts";
import { boundedGap } from "./citations.ts";
import { LONGEST_LIST } from "./opening.ts";

export function sliceSummary({ query, events, counterfactual, gaps }: Slice): SliceSummary {
  const byVerdict = groupBy(Object.values(counterfactual?.verdicts ?? {}), (verdict) => verdict);
  return {
    query,
    events: events.length,
    selectedSteps: count(events, ({ step, membership }) => step !== undefined && membership !== "context"),
    contextEvents: count(events, ({ membership }) => membership === "context"),
    counterfactual: counterfactual && {
      note: counterfactual.note,
      steps: Object.fromEntries([...byVerdict].map(([verdict, given]) => [verdict, given.length])),
    },
    gaps: gaps.slice(0, LONGEST_LIST).map(boundedGap),
    totalGaps: gaps.length,
  };
}
