import { z } from "zod";
import { ACROSS_RUNS } from "../across/trail.ts";
import { Attribution } from "./attribution.ts";
import { RunEvent } from "./event.ts";
import { Principal } from "./policy.ts";
import { Finding } from "./report.ts";

/** How a statement is known. */
export const Certainty = z.enum(["recorded", "inferred", "model", "tested", "person"]);
export type Certainty = z.infer<typeof Certainty>;

/** The part of a message, of a call's arguments or of its result that bears on a diagnosis. */
export const Passage = z.object({
  of: z.enum(["message", "arguments", "result"]),
  /** Who said it. Null where the trace cannot tell. */
  principal: Principal.nullable(),
  /** A plain text is one field with no name. */
  fields: z.array(z.object({ name: z.string(), text: z.string() })),
  /** The step holds more fields than these. */
  isPartial: z.boolean(),
});
export type Passage = z.infer<typeof Passage>;

/** One step, quoted. A `suspect` is only a place to look, and the `symptom` is where the problem showed. */
export const Exhibit = z.object({
  event: RunEvent,
  parts: z.array(z.enum(["request", "cause", "suspect", "evidence", "symptom", "effect", "step", "answer"])),
  passages: z.array(Passage),
  /** An earlier step of the evidence whose passages are the same. */
  sameAs: z.int().nullable(),
});
export type Exhibit = z.infer<typeof Exhibit>;

/** What a run opens on: its failure, or else its worst finding, or else what it did. */
export const Diagnosis = z.object({
  problem: z.enum(["failure", "finding"]).nullable(),
  title: z.string(),
  summary: z.string(),
  /** How the title is known. Null if there is no problem. */
  certainty: Certainty.nullable(),
  finding: Finding.nullable(),
  attribution: Attribution.nullable(),
  /** In the order of the run. */
  evidence: z.array(Exhibit),
  /** The values and words that the summary rests on, to be marked in the evidence. */
  marks: z.array(z.string()),
  ...ACROSS_RUNS,
});
export type Diagnosis = z.infer<typeof Diagnosis>;
