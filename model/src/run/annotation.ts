import { z } from "zod";
import { nanos, type TraceRecord } from "../records/record.ts";
import { FailureClass } from "./attribution.ts";
import { isOpinion } from "./opinion.ts";

/** The event name of the log record that carries an annotation, and the prefix of its attributes. */
export const ANNOTATION = "headwater.annotation";

export function isAnnotation(record: TraceRecord): boolean {
  return record.signal === "log" && (record.name === ANNOTATION || record.attributes["event.name"] === ANNOTATION);
}

/** A note is about a run, and not part of it: it is no event, and no sign of life. */
export const isNote = (record: TraceRecord): boolean => isAnnotation(record) || isOpinion(record);

const said = {
  /** A name, as given. Nothing checks it. */
  by: z.string().trim().min(1).max(200),
  /** Of a cause. */
  class: FailureClass.optional(),
  /** On a run, 0 marks it as failed and 1 as good. */
  score: z.number().min(0).max(1).optional(),
  note: z.string().trim().min(1).max(10_000).optional(),
};

/** What a person said of a run, or of one event in it. */
export const Annotation = z.object({
  at: nanos,
  event: z.string().optional(),
  /** The failure began at `event`, which was or was not the first suspect when the person said so. */
  cause: z.enum(["confirmed", "corrected"]).optional(),
  ...said,
});
export type Annotation = z.infer<typeof Annotation>;

export const NewAnnotation = z
  .strictObject({
    /** An event's id, step number or name. */
    event: z.union([z.string(), z.int()]).optional(),
    /** The failure began at `event`. With no event, this confirms the first suspect. */
    cause: z.boolean().optional(),
    ...said,
  })
  .refine(({ cause, score, note }) => cause || score !== undefined || note, "Give a cause, a score or a note")
  .refine((given) => given.cause || !given.class, "A class describes a cause, so it needs one");
export type NewAnnotation = z.infer<typeof NewAnnotation>;
