import { createHmac, type KeyObject } from "node:crypto";
import { ATTR, canonicalJson, isAnnotation, runKeyOf, TraceRecord } from "@headwater/model";
import { z } from "zod";
import { splitRecord } from "./record-columns.ts";
import { timeColumn } from "./time.ts";

const text = z.string().refine((value) => value.isWellFormed(), "It holds a lone surrogate");
const oneLineOfJson = text.regex(/^\{[^\t\n]*\}$/);

/** A record as a row of the `records` table. It crosses Kafka in this form too. */
export const StoredRecord = z.object({
  trace_id: TraceRecord.shape.traceId,
  span_id: TraceRecord.shape.spanId,
  digest: z.string().regex(/^[0-9a-f]{32}$/),
  start: z.string().regex(/^\d{1,20}$/),
  run_key: text,
  run_key_rank: z.int().min(0).max(255),
  annotation: z.boolean(),
  structure: oneLineOfJson,
  content: oneLineOfJson,
});
export type StoredRecord = z.infer<typeof StoredRecord>;

/** `kept` is what may be stored of the record that `arrived`. */
export function storedRecord(digestKey: KeyObject, arrived: TraceRecord, kept: TraceRecord): StoredRecord {
  const runKey = runKeyOf(kept);
  return {
    trace_id: kept.traceId,
    span_id: kept.spanId,
    digest: digestOf(arrived, digestKey),
    start: timeColumn(kept.start),
    run_key: runKey.id.toWellFormed(),
    run_key_rank: runKey.rank,
    annotation: isAnnotation(kept),
    ...splitRecord(kept),
  };
}

/**
 * A record's identity: equal records have equal digests, whichever file they came from.
 * It is keyed, so that a digest alone cannot confirm a guess at what a record said.
 */
function digestOf(record: TraceRecord, key: KeyObject): string {
  const { [ATTR.sourceFile]: _file, [ATTR.sourceIndex]: _index, ...resource } = record.resource;
  return createHmac("sha256", key)
    .update(canonicalJson({ ...record, resource }))
    .digest("hex")
    .slice(0, 32);
}
