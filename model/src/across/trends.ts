// Cost, tokens, latency, runs, errors and findings over time.
import { z } from "zod";
import { nanos } from "../records/record.ts";
import { Ratio } from "./cohorts.ts";
import { optionalText, RunSearch, UnsearchedRuns } from "./search.ts";

export const TrendKey = z.enum(["agent", "service", "model", "tool", "user", "version"]);
export type TrendKey = z.infer<typeof TrendKey>;

export const TrendMetric = z.enum(["cost", "tokens", "latency", "runs", "errors", "findings"]);
export type TrendMetric = z.infer<typeof TrendMetric>;

export const TrendInterval = z.enum(["minute", "hour", "day", "week"]);
export type TrendInterval = z.infer<typeof TrendInterval>;

export const TrendQuery = RunSearch.extend({
  by: TrendKey.optional().describe("What to split the figures by."),
  metric: TrendMetric.optional().describe(
    "What ranks the groups: their cost (the default), tokens, runs, errors or runs with findings. For latency, their runs.",
  ),
  limit: z.int().min(1).max(100).optional().describe("How many groups to give, 8 by default. The rest are in `other`."),
  interval: TrendInterval.optional().describe("The length of a period. By default, one that gives up to 36 periods."),
  timeZone: optionalText.describe("Where days and weeks begin, such as Europe/Berlin. UTC by default."),
});
export type TrendQuery = z.infer<typeof TrendQuery>;

const known = z.number().nullable();

/**
 * A run counts when it started, and a call's tokens, cost, latency and error when the call did. Split by model or
 * tool, `runs` and `findingRate` are about the runs that used it, and the rest about its own calls.
 */
export const TrendFigures = z.object({
  runs: z.int(),
  /** Of what has a price. Null if nothing has. */
  costUsd: known,
  /** Model calls with no price, and tokens with none. `costUsd` leaves them out. */
  unpricedCalls: z.int(),
  unpricedTokens: z.number(),
  inputTokens: known,
  outputTokens: known,
  /** Model calls whose tokens are not recorded. */
  uncountedCalls: z.int(),
  /** Over the `timed` runs or calls: those that have ended, and have a real duration. */
  p50Ms: known,
  p95Ms: known,
  timed: z.int(),
  /** Those that failed, of the runs or calls that have ended. */
  errorRate: Ratio,
  /** Of the runs that have ended, those that need attention for a finding. The judge reads a sample, so its findings do not count. */
  findingRate: Ratio,
});
export type TrendFigures = z.infer<typeof TrendFigures>;

/** `points` has one entry for each period. */
export const TrendSeries = z.object({ total: TrendFigures, points: z.array(TrendFigures) });
export type TrendSeries = z.infer<typeof TrendSeries>;

export const Trends = z.object({
  by: TrendKey.nullable(),
  /** Each is `[start, end)`. Oldest first, with the empty ones. */
  periods: z.array(z.object({ start: nanos, end: nanos })),
  all: TrendSeries,
  /** The greatest first. `value` is null for what names none. */
  groups: z.array(TrendSeries.extend({ value: z.string().nullable() })),
  /** The groups past the limit, as one. */
  other: TrendSeries.extend({ groups: z.int() }).nullable(),
  /** Runs that could not be analysed, or wait to be analysed again after an upgrade. Their cost, tokens and findings are missing. */
  unmeasuredRuns: z.int(),
  ...UnsearchedRuns.shape,
});
export type Trends = z.infer<typeof Trends>;
