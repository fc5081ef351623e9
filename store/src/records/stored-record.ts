import { createHmac, type KeyObject } from "node:crypto";
import { ERASED, recordHash } from "@headwater/audit";
import { isErasureNotice, isNote, NO_RUN_KEY, runKeyOf, splitRecord, TraceRecord } from "@headwater/model";
import { z } from "zod";
import { timeColumn } from "../engine/time.ts";
import { identityOf } from "./record-identity.ts";

const text = z.string().refine((value) => value.isWellFormed(), "It holds a lone surrogate");
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON text holds none, and rows are delimited by them.
const oneLineOfJson = text.regex(/^\{[^\0-\x1f]*\}$/);
const hex32 = z.string().regex(/^[0-9a-f]{32}$/);

/** A record as a row of the `records` table. It crosses Kafka in this form too. */
export const StoredRecord = z.object({
  trace_id: TraceRecord.shape.traceId,
  span_id: TraceRecord.shape.spanId,
  digest: hex32,
  start: z.string().regex(/^\d{1,20}$/),
  run_key: text,
  run_key_rank: z.int().min(0).max(255),
  annotation: z.boolean(),
  erased: z.int().min(ERASED.nothing).max(ERASED.everything),
  witness: hex32,
  structure: oneLineOfJson,
  content: oneLineOfJson,
  mac: hex32,
});
export type StoredRecord = z.infer<typeof StoredRecord>;

/** The columns that a MAC covers beside the record's hash. With them, nobody can move a record or feign its erasure. */
export const FILING_COLUMNS = [
  "trace_id",
  "span_id",
  "digest",
  "start",
  "run_key",
  "run_key_rank",
  "annotation",
  "erased",
] as const;
export type Filing = Pick<StoredRecord, (typeof FILING_COLUMNS)[number]>;

/** The `run_key_rank` of a row that was erased whole in favour of a stand-in. Only seals and bundles need such a row. */
export const REPLACED = NO_RUN_KEY - 1;
/** The `run_key_rank` of a row that names no run, and whose `run_key` holds the marks of a model call instead. */
export const MARKED = NO_RUN_KEY - 2;

/** After the sign for `GIVES` or `RESENDS`. */
const MARK = /[<>][0-9a-f]+/g;

/** What `trace_keys` files a row's trace under. */
export function keysOf({ trace_id, run_key, run_key_rank }: Filing): string[] {
  return [trace_id, ...(run_key_rank === MARKED ? (run_key.match(MARK) ?? []) : [run_key])];
}

/** `keysOf`, in SQL: a row for each. */
export const EACH_KEY = `arrayJoin(arrayPushFront(
  if(run_key_rank = ${MARKED}, extractAll(run_key, '${MARK.source}'), [run_key]), trace_id))`;

export interface RecordKeys {
  digest: KeyObject;
  mac: KeyObject;
}

/** `kept` is what may be stored of the record that `arrived`. */
export function storedRecord(keys: RecordKeys, arrived: TraceRecord, kept: TraceRecord, marks?: string): StoredRecord {
  const runKey = marks ? { id: marks, rank: MARKED } : runKeyOf(kept);
  const identity = identityOf(arrived, keys.digest);
  const { structure, content } = splitRecord(kept);
  const row = {
    trace_id: kept.traceId,
    span_id: kept.spanId,
    digest: identity.slice(0, 32),
    start: timeColumn(kept.start),
    run_key: runKey.id.toWellFormed(),
    run_key_rank: runKey.rank,
    annotation: isNote(kept) || isErasureNotice(kept),
    erased: ERASED.nothing,
    // Copies of a record get the same salt, and yet it cannot be worked out from anything that erasure leaves.
    witness: identity.slice(32),
    structure,
    content,
    mac: "",
  };
  row.mac = macOf(keys.mac, row, recordHash(row));
  return row;
}

/** Shows that a row was made by a process that has the secret. */
export function macOf(key: KeyObject, filing: Filing, hashOfRecord: string): string {
  const covered = JSON.stringify([hashOfRecord, ...FILING_COLUMNS.map((column) => filing[column])]);
  return createHmac("sha256", key).update(covered).digest("hex").slice(0, 32);
}
