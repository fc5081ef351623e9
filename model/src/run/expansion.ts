import { z } from "zod";

/** Null where the trace cannot support the figure; `unmeasured` then says why. */
const figure = z.number().nullable();

export const ExpansionFigures = z.object({
  loops: z.int(),
  modelCalls: z.int(),
  actions: z.int(),
  validations: z.int(),
  retries: z.int(),
  replans: z.int(),
  inputTokens: figure,
  outputTokens: figure,
  costUsd: figure,
  /** The expansion factor: work that changed the world, or brought new information or evidence. More is not better. */
  effectiveEvents: z.int(),
  wastedEvents: z.int(),
  /**
   * The weighted sum, over all work, of new knowledge and of the declared gain in completion, risk removed and options
   * opened.
   */
  qualityAdjusted: z.number(),
  /** Wasted retries, as a share of all actions. */
  redundantRetryRate: figure,
  /** Of the things tried, the share that worked at once, and the share that worked in the end. */
  firstTrySuccess: figure,
  success: figure,
  /** Effective actions for each message or decision of a person, and for each declared minute of attention. */
  actionsPerHumanTurn: figure,
  actionsPerAttentionMinute: figure,
  /** The weighted share of the declared checklist that is done. */
  progress: figure,
  /** Edges on the longest strong path, and the most work at one depth. */
  depth: z.int(),
  width: z.int(),
  trajectory: z.object({
    /** The same as `progress`. */
    goal: figure,
    /** The share of finished actions that succeeded. */
    action: figure,
    /** The share of work that was effective. */
    efficiency: figure,
    /** The share of specific arguments that are grounded. */
    observation: figure,
    /** The share of successful effects that a validation depends on. */
    verification: figure,
    /** The share of errors that were recovered. */
    recovery: figure,
    /** The share of steps with no gap. */
    provenance: figure,
  }),
});
export type ExpansionFigures = z.infer<typeof ExpansionFigures>;

export const ExpansionWeights = z.object({
  completion: z.number(),
  knowledge: z.number(),
  risk: z.number(),
  options: z.number(),
});
export type ExpansionWeights = z.infer<typeof ExpansionWeights>;

export const Expansion = z.object({
  rounds: z.array(ExpansionFigures.extend({ round: z.int(), request: z.string().nullable() })),
  total: ExpansionFigures,
  /** The events that added nothing. */
  wasted: z.array(z.string()),
  weights: ExpansionWeights,
  /** For each figure that is null in `total`, the reason. */
  unmeasured: z.record(z.string(), z.string()),
});
export type Expansion = z.infer<typeof Expansion>;
