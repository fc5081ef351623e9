import { z } from "zod";
import { nanos, type TraceRecord } from "../records/record.ts";

/** The event name of the log record that carries an opinion, and the prefix of its attributes. */
export const OPINION = "headwater.opinion";

export function isOpinion(record: TraceRecord): boolean {
  return record.signal === "log" && (record.name === OPINION || record.attributes["event.name"] === OPINION);
}

/** Words that stand in that event. */
export const Quote = z.object({ event: z.string(), text: z.string() });
export type Quote = z.infer<typeof Quote>;

/** How a run was reviewed. It is all structure, so it outlasts the erasure of content. */
export const Reviewed = z.object({
  at: nanos,
  model: z.string(),
  promptVersion: z.int(),
  /** By a finding, an error or a low score; by chance; or by a person. */
  chosen: z.enum(["pointed", "sampled", "asked"]),
  /** The chance that a run like it had of being chosen. */
  rate: z.number(),
  /** How many steps the run had, and how many of them the judge was not shown whole. */
  steps: z.int(),
  unreadSteps: z.int(),
  /** The failure whose cause it was asked for. */
  surface: z.string().optional(),
  /** Claims whose quotes were not in the trace. */
  droppedClaims: z.int(),
  inputTokens: z.int().optional(),
  outputTokens: z.int().optional(),
});
export type Reviewed = z.infer<typeof Reviewed>;

/** The judge's claims whose quotes were found. */
export const Claims = z.object({
  faults: z.array(
    z.object({
      /** It names the kind of fault, and so the incident. */
      title: z.string(),
      severity: z.enum(["high", "medium", "low"]),
      reason: z.string(),
      /** The step at fault, and then what it goes against. */
      quotes: z.array(Quote).min(2),
    }),
  ),
  cause: z.object({ quote: Quote, reason: z.string(), confidence: z.number() }).optional(),
});
export type Claims = z.infer<typeof Claims>;

/** It has no claims once its content has been erased. */
export type Opinion = Reviewed & { claims?: Claims };

export const Review = Reviewed.extend({
  /** Its findings of high or medium severity. Null if what it said has been erased. */
  faults: z.int().nullable(),
  /** False if the run has grown, or has failed, since. */
  isCurrent: z.boolean(),
});
export type Review = z.infer<typeof Review>;
