import { z } from "zod";
import { nanos, type TraceRecord } from "../records/record.ts";
import { FailureClass } from "./attribution.ts";
import { isOpinion } from "./opinion.ts";
import { isScore } from "./score.ts";
import { isExperiment } from "./stored-experiment.ts";

/** The event name of the log record that carries an annotation, and the prefix of its attributes. */
export const ANNOTATION = "headwater.annotation";

export function isAnnotation(record: TraceRecord): boolean {
  return record.signal === "log" && (record.name === ANNOTATION || record.attributes["event.name"] === ANNOTATION);
}

export const CALLER_ATTRIBUTE = `${ANNOTATION}.caller`;

/** Anyone can write a file, so only the server's own annotations say who sent them. */
export function withoutCaller(record: TraceRecord): TraceRecord {
  if (!(CALLER_ATTRIBUTE in record.attributes)) return record;
  const { [CALLER_ATTRIBUTE]: claimed, ...attributes } = record.attributes;
  return { ...record, attributes: { ...attributes, [`${CALLER_ATTRIBUTE}_claimed`]: claimed } };
}

/** A note is about a run, and not part of it: it is no event, and no sign of life. */
export const isNote = (record: TraceRecord): boolean =>
  isAnnotation(record) || isOpinion(record) || isExperiment(record) || isScore(record);

const said = {
  /** A name, as given. For a person who has signed in, the server puts their own in its place. */
  by: z.string().trim().min(1).max(200),
  /** Of a cause. */
  class: FailureClass.optional(),
  /** On a run, 0 marks it as failed and 1 as good. */
  score: z.number().min(0).max(1).optional(),
  note: z.string().trim().min(1).max(10_000).optional(),
};

/** A word on a finding, which is named by its rule, its check and its first event. */
const ofFinding = {
  /** `withdrawn` takes an earlier word back. */
  verdict: z.enum(["confirmed", "dismissed", "withdrawn"]).optional(),
  /** Its rule. */
  finding: z.string().optional(),
  check: z.string().optional(),
};

/** What a person said of a run, of one event in it, or of a finding. */
export const Annotation = z.object({
  at: nanos,
  event: z.string().optional(),
  ...ofFinding,
  /** The failure began at `event`, which was or was not the first suspect when the person said so. */
  cause: z.enum(["confirmed", "corrected"]).optional(),
  ...said,
  /** Who the server took the sender for, as the access log names them. Absent if it came in a file, or from 0.1.0. */
  caller: z.string().optional(),
});
export type Annotation = z.infer<typeof Annotation>;

export const NewAnnotation = z
  .strictObject({
    /** An event's id, step number or name. */
    event: z.union([z.string(), z.int()]).optional(),
    /** The failure began at `event`. With no event, this confirms the first suspect. */
    cause: z.boolean().optional(),
    /** Of `finding`, `check` and `event`, give as many as tell the finding from the run's others. */
    ...ofFinding,
    ...said,
  })
  .refine(
    ({ cause, score, note, verdict }) => cause || score !== undefined || note || verdict,
    "Give a cause, a score or a note, or a verdict on a finding",
  )
  .refine((given) => given.verdict || (given.finding ?? given.check) === undefined, "A finding needs a verdict")
  .refine(
    ({ verdict, cause, score }) => !verdict || (!cause && score === undefined),
    "A verdict on a finding goes with no cause or score",
  )
  .refine((given) => given.cause || !given.class, "A class describes a cause, so it needs one");
export type NewAnnotation = z.infer<typeof NewAnnotation>;
