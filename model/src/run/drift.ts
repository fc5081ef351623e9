import { z } from "zod";

/** From 0 to 1. Null where the contract does not cover it. */
const part = z.number().nullable();

/** Shares of the last `window` actions, or of the contract's rules, since a person last revised the intent. */
export const DriftVector = z.object({
  /** Effective actions that serve no current goal. */
  goal: part,
  /** Non-goals that were pursued. */
  nonGoal: part,
  /** Constraints that were broken. */
  constraint: part,
  /** Effects with no live lease or scope. */
  authority: part,
  /** Reserved decisions that were taken without approval. */
  humanDecision: part,
  /** Touched subjects that lie outside the contract. */
  subjects: part,
});
export type DriftVector = z.infer<typeof DriftVector>;

export const DriftPoint = DriftVector.extend({
  event: z.string(),
  /** Euclidean, over the parts that are measured. */
  norm: z.number().nullable(),
  /** What this action itself did that flags the run, whatever the norm. */
  breaches: z.array(z.string()).optional(),
});
export type DriftPoint = z.infer<typeof DriftPoint>;

export const Drift = z.object({
  /** Where the contract came from. With none, the first request stands as the goal. */
  basis: z.enum(["declared", "policy", "request"]),
  window: z.int(),
  threshold: z.number(),
  /** The `goal` part was worked out from data paths and shared words, rather than declared. */
  goalIsEstimate: z.boolean(),
  /** One point for each action. */
  series: z.array(DriftPoint),
  /** The last point, and the one with the greatest norm. */
  latest: DriftPoint.nullable(),
  peak: DriftPoint.nullable(),
  /** The first action at which the run needs review. */
  flagged: z.object({ event: z.string(), reason: z.string() }).nullable(),
  revisions: z.array(
    z.object({
      event: z.string(),
      by: z.enum(["human", "agent"]),
      reanchors: z.boolean(),
      oversteps: z.array(z.string()),
    }),
  ),
  /** Points at which a person should confirm the intent again. */
  reanchorDue: z.array(
    z.object({
      event: z.string(),
      reason: z.enum(["milestone", "failure", "tool-change", "lease-change", "long-sleep", "handoff"]),
    }),
  ),
  /** For each part that is null at the end, the reason. */
  unmeasured: z.record(z.string(), z.string()),
});
export type Drift = z.infer<typeof Drift>;
