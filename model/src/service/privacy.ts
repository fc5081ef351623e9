// Erasure, retention, legal holds and the access log.
import { z } from "zod";
import { json } from "../records/record.ts";

const SHORTEST_SUBJECT = 5;
const reason = z.string().trim().min(1).max(500);

export const ErasureSubject = z
  .string()
  .trim()
  .max(500)
  .refine((text) => text.isWellFormed(), "It holds a lone surrogate")
  .refine(
    (text) => new TextEncoder().encode(text).length >= SHORTEST_SUBJECT,
    `One shorter than ${SHORTEST_SUBJECT} bytes would match too much`,
  );

export const ErasureRequest = z
  .strictObject({
    run: z.string().min(1).optional(),
    /** With `run`: its structure too. */
    everything: z.boolean().optional(),
    subject: ErasureSubject.optional(),
    reason: reason.optional(),
    /** Without it, nothing is erased, and the reply says what would be. */
    confirm: z.boolean().optional(),
  })
  .refine(({ run, subject }) => (run === undefined) !== (subject === undefined), "Give a run or a subject")
  .refine(({ run, everything }) => run || !everything, "`everything` goes with a run");
export type ErasureRequest = z.infer<typeof ErasureRequest>;

/** A record that mentions the subject, and the first place in it that does. */
const SubjectMatch = z.object({
  runId: z.string(),
  traceId: z.string(),
  spanId: z.string(),
  name: z.string(),
  where: z.string(),
  /** The mention, with the words around it. */
  words: z.string(),
  loses: z.enum(["content", "everything"]),
});
export type SubjectMatch = z.infer<typeof SubjectMatch>;

/** It stood beside the subject, which does not prove that it is the subject's. `records` hold it after the erasure. */
const TiedIdentifier = z.object({
  kind: z.enum(["id", "email", "phone", "name", "address"]),
  value: z.string(),
  records: z.int(),
  inferred: z.literal(true),
});
export type TiedIdentifier = z.infer<typeof TiedIdentifier>;

export const Erasure = z.object({
  /** If so, the text is off the disk, except in any `damagedParts`. */
  done: z.boolean(),
  runs: z.int(),
  /** The first hundred. */
  runIds: z.array(z.string()),
  /** How many records lose their content, and how many all but their ids. */
  content: z.int(),
  everything: z.int(),
  /** Rows that lack the ingest path's MAC. They are deleted, and nothing stands in for them. */
  forged: z.int(),
  /** The first hundred. Only the preview of a subject's erasure has them. */
  matches: z.array(SubjectMatch).optional(),
  /** For a subject: longer values that it is a part of, in records that stay. */
  passedOver: z.array(z.object({ value: z.string(), records: z.int() })).optional(),
  /** For a subject: what else may identify the same person, and stays. */
  tied: z.array(TiedIdentifier).optional(),
  /** How many parts the embedded store has set aside, if any. They are neither searched nor erased. */
  damagedParts: z.int().optional(),
});
export type Erasure = z.infer<typeof Erasure>;

const days = z.int().min(1).max(36_500).nullable();

/** For how long after a run's last record each is kept. Null is for ever. */
export const Retention = z.strictObject({ contentDays: days, structureDays: days });
export type Retention = z.infer<typeof Retention>;

export const NewHold = z
  .strictObject({ run: z.string().min(1).optional(), wholeProject: z.literal(true).optional(), reason })
  .refine(({ run, wholeProject }) => !run !== !wholeProject, "Hold a run or the whole project");
export type NewHold = z.infer<typeof NewHold>;

export const Hold = z.object({
  /** Its place in the signed log. */
  id: z.int(),
  /** The traces that the run had when it was placed. Null for the whole project. */
  traceIds: z.array(z.string()).nullable(),
  reason: z.string(),
  by: z.string(),
  time: z.string(),
});
export type Hold = z.infer<typeof Hold>;

export const HoldList = z.object({ project: z.string(), holds: z.array(Hold) });
export type HoldList = z.infer<typeof HoldList>;

export const AccessEntry = z.object({
  sequence: z.number(),
  time: z.string(),
  action: z.string(),
  by: z.string(),
  details: z.record(z.string(), json),
});
export type AccessEntry = z.infer<typeof AccessEntry>;

/** Newest first. `unsound` gives the places of rows that the log's keys did not sign. */
export const AccessPage = z.object({
  project: z.string(),
  entries: z.array(AccessEntry),
  unsound: z.array(z.number()),
  next: z.number().nullable(),
});
export type AccessPage = z.infer<typeof AccessPage>;
