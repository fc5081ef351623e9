import { z } from "zod";

const figure = z.number().nullable();
const spread = z.object({ median: z.number(), p90: z.number(), weightedMean: z.number(), max: z.number() });

/** How hard a run is, apart from how long it is. */
export const Horizon = z.object({
  /** D */
  depth: z.int(),
  /** V: from each action to the first validation that depends on it. */
  validationDistance: z.object({ steps: spread, edges: spread, covered: z.int(), actions: z.int() }).nullable(),
  /** S */
  stateSize: z.int(),
  /** I */
  irreversibleRisk: z.number(),
  /** X */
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
  tier: z.enum(["one-context", "several-contexts", "several-tasks"]),
  time: z.object({ interactionMs: z.number(), executionMs: z.number(), waitingMs: z.number() }).nullable(),
  /** The longest time from an action to its delayed outcome. */
  causalHorizonMs: figure,
  /** Jaccard, of the pairs of events joined by declared and by inferred edges. */
  edgeAgreement: figure,
  /** H*, beside its inputs. They are those of the action that was longest in being validated. */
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
