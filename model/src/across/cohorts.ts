// Figures over many runs: two cohorts side by side, survival, and the scorecard.
import { z } from "zod";
import { RunSearch } from "./search.ts";

export const CohortFilter = RunSearch;
export type CohortFilter = z.infer<typeof CohortFilter>;

export const CohortKey = z.enum(["model", "service", "version", "agent"]);
export type CohortKey = z.infer<typeof CohortKey>;

/** The values that a comparison can choose from, the commonest first. */
export const Cohorts = z.record(CohortKey, z.array(z.object({ value: z.string(), runs: z.int() })));
export type Cohorts = z.infer<typeof Cohorts>;

export const ComparisonQuery = CohortFilter.extend({
  by: CohortKey,
  a: z.string(),
  b: z.string(),
  limit: z
    .int()
    .min(1)
    .optional()
    .describe("How many tasks to list, 200 by default. The figures are over all of them."),
});
export type ComparisonQuery = z.infer<typeof ComparisonQuery>;

const figure = z.number().nullable();
/** 95%. */
const interval = z.object({ low: z.number(), high: z.number() }).nullable();

/** `value` is null where the denominator is 0. */
export const Ratio = z.object({ numerator: z.number(), denominator: z.number(), value: figure });
export type Ratio = z.infer<typeof Ratio>;

/** B minus A, over the tasks that have the figure on both sides. */
export const Difference = z.object({
  tasks: z.int(),
  meanA: z.number(),
  meanB: z.number(),
  mean: z.number(),
  meanInterval: interval,
  median: z.number(),
  medianInterval: interval,
});
export type Difference = z.infer<typeof Difference>;

/** One cohort's runs of one task. The figures are means over those runs. */
export const TaskSide = z.object({
  runs: z.int(),
  passed: z.int(),
  steps: z.number(),
  costUsd: figure,
  /** How many of the runs have a cost. */
  priced: z.int(),
  durationMs: figure,
  /** A run to open, or to diff: one that passed if this cohort won the task, or else one that failed if there is any. */
  example: z.string(),
});
export type TaskSide = z.infer<typeof TaskSide>;

const cohort = z.object({
  value: z.string(),
  /** On the matched tasks. */
  runs: z.int(),
  passed: z.int(),
  /** The total of the `priced` runs. */
  costUsd: figure,
  priced: z.int(),
  /** Runs with no task, with a task that the other cohort lacks, or that neither passed nor failed. */
  leftOut: z.int(),
});

/**
 * A run passed if it is `completed`, and failed if it is `failed`, `partially-completed` or `expired`. Each task weighs
 * the same. The cohorts may differ in more than `by`.
 */
export const Comparison = z.object({
  by: CohortKey,
  a: cohort,
  b: cohort,
  summary: z.string(),
  /** The sample size. */
  matchedTasks: z.int(),
  /** Tasks on which B passed a greater, an equal and a smaller share of its runs than A. */
  wins: z.int(),
  ties: z.int(),
  losses: z.int(),
  /** The two-sided sign test of wins against losses. */
  pValue: figure,
  differences: z.record(z.enum(["passRate", "costUsd", "steps", "durationMs"]), Difference.nullable()),
  /** Up to `limit`, those whose pass rates differ most first. */
  tasks: z.array(z.object({ task: z.string(), a: TaskSide, b: TaskSide })),
  omittedTasks: z.int(),
});
export type Comparison = z.infer<typeof Comparison>;

export const HazardTrigger = z.enum(["write", "compaction", "goal-change", "resume", "handoff"]);
export type HazardTrigger = z.infer<typeof HazardTrigger>;

export const HorizonPart = z.enum(["depth", "validationDistance", "irreversibleRisk", "boundaries"]);
export type HorizonPart = z.infer<typeof HorizonPart>;

export const Survival = z.object({
  runs: z.int(),
  /** Runs that met an unrecovered error. The rest are censored. */
  errors: z.int(),
  /** Of the censored runs, those that failed all the same, were partially completed or expired. The curve does not see them. */
  failedWithoutError: z.int(),
  /** The first step at which the curve is at or under a half. */
  medianSteps: z.int().nullable(),
  /** Kaplan-Meier, at each step where a run met its error or was censored. */
  curve: z.array(
    z.object({ step: z.int(), atRisk: z.int(), errors: z.int(), censored: z.int(), survival: z.number(), interval }),
  ),
  /** The mean declared progress, at each step where it changes, of the runs that declare any. */
  progress: z.object({ runs: z.int(), curve: z.array(z.object({ step: z.int(), mean: z.number() })) }).nullable(),
  /** First errors for each step at risk, within `hazardWindow` steps after a trigger, and at all other steps. */
  hazardWindow: z.int(),
  hazards: z.array(z.object({ trigger: HazardTrigger, after: Ratio, elsewhere: Ratio, ratio: figure })),
  /** Runs that passed, of those that passed or failed with a figure over `above` and at most `upTo`. */
  success: z.record(HorizonPart, z.array(Ratio.extend({ above: figure, upTo: z.number(), interval }))),
});
export type Survival = z.infer<typeof Survival>;

export const ScoreLine = Ratio.extend({
  name: z.string(),
  /** What the numerator and the denominator count, in words. */
  counts: z.string(),
  of: z.string(),
  better: z.enum(["higher", "lower"]),
});
export type ScoreLine = z.infer<typeof ScoreLine>;

/** A line that counts findings is only as right as they are. Most lines need declared events or a policy. */
export const Scorecard = z.object({
  /** The busiest first. */
  agents: z.array(
    z.object({
      service: z.string().nullable(),
      agent: z.string().nullable(),
      runs: z.int(),
      rates: z.array(ScoreLine),
      /** The mean from an error to what made up for it. `ms` counts only errors with real times. */
      timeToRecover: z.object({ ms: Ratio, steps: Ratio }),
      /** `learning` flatters on few runs, since a rare cause tends not to recur by chance alone. */
      capabilities: z.array(ScoreLine),
    }),
  ),
  /** Those past the 200 busiest. */
  omittedAgents: z.int(),
});
export type Scorecard = z.infer<typeof Scorecard>;
