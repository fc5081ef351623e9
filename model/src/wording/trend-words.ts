// How the command line and the interface write trends.

import type { Survival } from "../across/cohorts.ts";
import type { TrendFigures, TrendKey, TrendMetric, Trends } from "../across/trends.ts";
import { plural } from "../plumbing/text.ts";
import type { RunPage } from "../service/api.ts";
import { dollars, figure, lasting, percent, roughly } from "./figures.ts";

export interface Measure {
  label: string;
  of(figures: TrendFigures): number | null;
  write(value: number): string;
  /** Whether the figure leaves out something that is not known. */
  isPartial?(figures: TrendFigures): boolean;
  isCount?: boolean;
}

export const tokensIn = ({
  inputTokens,
  outputTokens,
}: Pick<TrendFigures, "inputTokens" | "outputTokens">): number | null =>
  (inputTokens ?? outputTokens) === null ? null : (inputTokens ?? 0) + (outputTokens ?? 0);

export const TREND_MEASURES = {
  cost: {
    label: "Cost",
    of: ({ costUsd }) => costUsd,
    write: dollars,
    isPartial: ({ unpricedCalls, unpricedTokens }) => unpricedCalls + unpricedTokens > 0,
  },
  tokens: {
    label: "Tokens",
    of: tokensIn,
    write: roughly,
    isCount: true,
    isPartial: ({ uncountedCalls }) => uncountedCalls > 0,
  },
  p50: { label: "Latency p50", of: ({ p50Ms }) => p50Ms, write: lasting },
  p95: { label: "Latency p95", of: ({ p95Ms }) => p95Ms, write: lasting },
  runs: { label: "Runs", of: ({ runs }) => runs, write: figure, isCount: true },
  errors: { label: "Failure rate", of: ({ errorRate }) => errorRate.value, write: (share) => percent(share) },
  findings: { label: "Finding rate", of: ({ findingRate }) => findingRate.value, write: (share) => percent(share) },
} satisfies Record<string, Measure>;
export type MeasureName = keyof typeof TREND_MEASURES;

/** A run can fail with no error. Split by model or tool, the same figure is about calls. */
export function trendMeasures(by: TrendKey | null): Record<MeasureName, Measure> {
  if (by !== "model" && by !== "tool") return TREND_MEASURES;
  return { ...TREND_MEASURES, errors: { ...TREND_MEASURES.errors, label: "Error rate" } };
}

/** With fewer runs at risk, one error moves a survival curve by more than a tenth of its height. */
const ENOUGH_AT_RISK = 10;

/** Undefined if the curve never falls to a half. */
export function medianWords({ curve, medianSteps }: Pick<Survival, "curve" | "medianSteps">): string | undefined {
  const median = curve.find(({ step }) => step === medianSteps);
  if (!median) return undefined;
  return median.atRisk < ENOUGH_AT_RISK
    ? `The curve falls to a half only where fewer than ${ENOUGH_AT_RISK} runs are left, which is too few to rely on.`
    : `The chance of meeting one is a half or more by step ${median.step}, which ${plural(median.atRisk, "run")} reached.`;
}

export const metricOf = (name: MeasureName): TrendMetric => (name === "p50" || name === "p95" ? "latency" : name);

/** What is not known is never written as 0. */
export function measureText({ of, write, isPartial }: Measure, figures: TrendFigures): string {
  const value = of(figures);
  if (value === null) return isPartial?.(figures) ? "unknown" : "-";
  return `${isPartial?.(figures) ? "≥ " : ""}${write(value)}`;
}

/** Of a run in a list. Undefined if nothing in it has a price. */
export function costWords({ usage, pricedUsd }: RunPage["runs"][number]): string | undefined {
  if (usage.costUsd !== null) return dollars(usage.costUsd);
  return pricedUsd === null ? undefined : `≥ ${dollars(pricedUsd)}`;
}

export const groupName = (by: TrendKey | null, value: string | null): string => value ?? `(no ${by})`;
export const otherName = (by: TrendKey | null, groups: number): string => plural(groups, `other ${by}`);

/** What the figures are about, where the split changes that. */
export function splitWords(by: TrendKey | null): string | undefined {
  if (by !== "model" && by !== "tool") return undefined;
  return `Cost, tokens, latency and error rate are those of each ${by}'s own calls. A run counts for every ${by} that it used.`;
}

/** What the figures leave out. */
export function trendGaps({ all, unmeasuredRuns, unsearchedRuns }: Trends): string[] {
  const { unpricedCalls, unpricedTokens, uncountedCalls } = all.total;
  const unpriced = [
    unpricedCalls > 0 && plural(unpricedCalls, "model call"),
    unpricedTokens > 0 && plural(unpricedTokens, "token"),
  ].filter(Boolean);
  return [
    unpriced.length > 0 && `The cost leaves out what has no known price: ${unpriced.join(", ")}.`,
    uncountedCalls > 0 && `No tokens are recorded for ${plural(uncountedCalls, "model call")}.`,
    unmeasuredRuns > 0 &&
      `Cost, tokens and findings leave out ${plural(unmeasuredRuns, "run")} with no analysis by this version yet.`,
    unsearchedWords(unsearchedRuns),
  ].flatMap((words) => words || []);
}

export function unsearchedWords(runs: number): string | undefined {
  if (runs === 0) return undefined;
  return `${plural(runs, "more run")} may have this attribute. A run is indexed by 100 values of a key at most, and only once it is analysed.`;
}
