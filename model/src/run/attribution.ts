import { z } from "zod";
import { ACROSS_RUNS } from "../across/trail.ts";
import { RunEvent } from "./event.ts";
import { Gap } from "./gap.ts";

export const FailureClass = z.enum([
  /** A request was wrong or misunderstood: invalid arguments, or the wrong record. */
  "specification",
  "permission",
  "transient-tool",
  /** A tool's failure that fits no other class. */
  "permanent-tool",
  /** A quota, budget or space ran out, or a lookup was empty. */
  "resource",
  /** Something that the run relied on changed. */
  "world",
  /** Work failed a check, or a conclusion went unchecked. */
  "verification",
  "timeout",
  "human-rejection",
  "misread-observation",
  "invented-value",
  /** The agent followed a third party's text. */
  "steering",
  "unknown",
]);
export type FailureClass = z.infer<typeof FailureClass>;

export const Suspect = z.object({
  event: z.string(),
  /** It ranks; it is not a probability. */
  score: z.number(),
  reasons: z.array(z.string()),
  /** The names of the signals behind the reasons, strongest first. */
  signals: z.array(z.string()),
  class: FailureClass,
  /** The events that the reasons point at. */
  evidence: z.array(z.string()),
  /** From the suspect to the surface, both included. Empty where the trace records no dependency between them. */
  path: z.array(z.string()),
});
export type Suspect = z.infer<typeof Suspect>;

export const Attribution = z.object({
  /** Where the failure showed, and why that event was chosen. */
  surface: z.string(),
  surfaceReason: z.string(),
  /** With `named-cause`, a person chose the first suspect, and the ranker's follow it. */
  verdict: z.enum(["named-cause", "likely-cause", "no-clear-cause"]),
  namedBy: z.string().optional(),
  /** The model that chose the first suspect. The verdict is then its opinion. */
  judgedBy: z.string().optional(),
  /** The run's own model, if an experiment on it bears out the first suspect. */
  testedOn: z.string().optional(),
  /** The verdict in a sentence or two. */
  summary: z.string(),
  suspects: z.array(Suspect),
  /** From the first suspect to the surface. */
  distance: z.object({ steps: z.int(), edges: z.int().nullable() }).nullable(),
  /** What depends on the first suspect, the surface apart. */
  contaminated: z.array(z.string()),
  lastCheckpoint: z.string().nullable(),
  /** Effects since that checkpoint, or the start, that a rollback would not undo. */
  lastingEffects: z.array(z.string()),
});
export type Attribution = z.infer<typeof Attribution>;

/** With none of these: the run's failure, or else its worst finding of high or medium severity. */
export const BlameQuery = z.strictObject({
  event: z.string().optional().describe("The step to explain, by its number, name or id."),
  finding: z
    .string()
    .optional()
    .describe("The rule of the finding to explain. With `event`, its finding at that step."),
  failed: z.boolean().optional().describe("The outcome was wrong, even if nothing raised an error."),
});
export type BlameQuery = z.infer<typeof BlameQuery>;

export const Blame = z.object({
  /** Null if there is nothing to explain. */
  attribution: Attribution.nullable(),
  /** Every event that it cites. */
  events: z.array(RunEvent),
  gaps: z.array(Gap),
  ...ACROSS_RUNS,
});
export type Blame = z.infer<typeof Blame>;

/** A failed run as numbered steps, for a language model to judge. */
export const Brief = z.object({ text: z.string() });
export type Brief = z.infer<typeof Brief>;
