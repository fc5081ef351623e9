import { z } from "zod";

const figure = z.number().nullable();
/** The mean weighs each action by 1 + its descendants. */
const spread = z.object({ median: z.number(), p90: z.number(), weightedMean: z.number(), max: z.number() });

/** How hard a run is, apart from how long it is. A dependency that left no trace makes it look shallower. */
export const Horizon = z.object({
  /** D: edges on the longest strong path. A model call and the tool call that it asked for are one step. */
  depth: z.int(),
  /** V: from each action to the first validation that depends on it. */
  validationDistance: z.object({ steps: spread, edges: spread, covered: z.int(), actions: z.int() }).nullable(),
  /** S: the peak number of values and resources that were produced and still to be used. */
  stateSize: z.int(),
  /** I: over effects outside a sandbox, 0.5 for each compensatable or partial one, and 1 if irreversible or unknown. */
  irreversibleRisk: z.number(),
  /** X: a handoff and its resume count as one. */
  boundaries: z.object({ total: z.int(), process: z.int(), compaction: z.int(), resume: z.int(), handoff: z.int() }),
  /** R, in steps: for the failure's first suspect, or else the worst case in the run. */
  recoveryCost: z
    .object({
      of: z.enum(["failure", "worst-case"]),
      event: z.string(),
      total: z.int(),
      detect: z.int(),
      rollBack: z.int(),
      replay: z.int(),
      externalEffects: z.int(),
    })
    .nullable(),
  /** The actions with the most descendants. In a large run the counts are estimates. */
  blastRadius: z.object({ exact: z.boolean(), widest: z.array(z.object({ event: z.string(), descendants: z.int() })) }),
  /** A boundary or a sub-agent makes several contexts. */
  tier: z.enum(["one-context", "several-contexts", "several-tasks"]),
  time: z.object({ interactionMs: z.number(), executionMs: z.number(), waitingMs: z.number() }).nullable(),
  /** The longest time from an action to its delayed outcome. */
  causalHorizonMs: figure,
  /** Jaccard, of the pairs of events joined by declared and by inferred edges. */
  edgeAgreement: figure,
  /**
   * H*, beside its inputs, which are those of the action that was longest in being validated. It is the weighted sum of
   * depth, distance and `blastBeforeCaught`, each over a policy's maximum, so it has no value without one.
   */
  score: z
    .object({
      value: figure,
      event: z.string(),
      depth: z.int(),
      validationDistance: z.int(),
      blast: z.int(),
      blastBeforeCaught: z.int(),
    })
    .nullable(),
  unmeasured: z.record(z.string(), z.string()),
});
export type Horizon = z.infer<typeof Horizon>;
