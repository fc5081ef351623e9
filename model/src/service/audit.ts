import { z } from "zod";

/** A JSON text, and the Ed25519 signature of its UTF-8 bytes in hex. The text names the key. */
export const Signed = z.object({ statement: z.string(), signature: z.string() });
export type Signed = z.infer<typeof Signed>;

/** An entry of a project's log, with the place and the subject that it is filed under. */
export const LogRow = Signed.extend({ sequence: z.number(), subject: z.string() });
export type LogRow = z.infer<typeof LogRow>;

/** Whatever the table holds, unchecked, so that the reader can do the checking. */
export const LogPage = z.object({ rows: z.array(LogRow), next: z.int().nullable() });
export type LogPage = z.infer<typeof LogPage>;

export const AuditProblem = z.object({
  kind: z.enum([
    "changed-record",
    "removed-record",
    "restored-record",
    "slipped-in-record",
    "hidden-trace",
    "hidden-rule",
    "missing-seal",
    "bad-seal",
    "bad-stamp",
    "rewritten-history",
    "damaged-store",
  ]),
  message: z.string(),
  traceId: z.string().optional(),
  spanId: z.string().optional(),
  /** The place in the log of the entry concerned, or of the first of several. */
  sequence: z.number().optional(),
});
export type AuditProblem = z.infer<typeof AuditProblem>;

export const RecordCounts = z.object({
  traces: z.int(),
  sealed: z.int(),
  /** They came through the ingest path, and are too new to have been sealed. */
  unsealed: z.int(),
  /** Of the sealed and unsealed, those whose content or whole text was erased through Headwater. */
  erased: z.int(),
});
export type RecordCounts = z.infer<typeof RecordCounts>;

/** The check of some traces against their seals. `next` leads to the following ones. */
export const RecordCheck = z.object({
  counts: RecordCounts,
  problems: z.array(AuditProblem),
  next: z.string().nullable(),
});
export type RecordCheck = z.infer<typeof RecordCheck>;
