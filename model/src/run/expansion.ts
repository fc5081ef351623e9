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
  /** The expansion factor. */
  effectiveEvents: z.int(),
  wastedEvents: z.int(),
  qualityAdjusted: z.number(),
  redundantRetryRate: figure,
  firstTrySuccess: figure,
  success: figure,
  actionsPerHumanTurn: figure,
  actionsPerAttentionMinute: figure,
  progress: figure,
  depth: z.int(),
  width: z.int(),
  trajectory: z.object({
    goal: figure,
    action: figure,
    efficiency: figure,
    observation: figure,
    verification: figure,
    recovery: figure,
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
