// What one write adds to `records` and `trace_keys`.
import type { Engine } from "../engine/engine.ts";
import { tsvJson, tsvRow, tsvText } from "../engine/tsv.ts";
import { keysOf, type StoredRecord } from "./stored-record.ts";

/** What an erasure leaves of a record keeps the time at which that was received. */
export type WrittenRecord = StoredRecord & { received_at?: string };

const AS_THEY_ARE = [
  "trace_id",
  "span_id",
  "digest",
  "start",
  "run_key_rank",
  "annotation",
  "erased",
  "witness",
  "mac",
] as const;
const COLUMNS = {
  trace_keys: ["project", "written_at", "trace_id", "key"],
  records: ["project", "received_at", "run_key", "structure", "content", "bulk", ...AS_THEY_ARE],
};

export interface RecordRows extends Record<keyof typeof COLUMNS, Buffer[]> {
  bytes: number;
}

export function recordRows(project: string, written: WrittenRecord[], stamp: string, large: Set<string>): RecordRows {
  const owner = tsvText(project);
  const keys = new Map<string, Buffer>();
  const records = written.map((record) => {
    const { trace_id, received_at = stamp } = record;
    const runKey = tsvText(record.run_key);
    for (const key of keysOf(record))
      if (!keys.has(trace_id + key)) keys.set(trace_id + key, tsvRow([owner, stamp, trace_id, tsvText(key)]));
    const [content, bulk] = large.has(trace_id) ? ["", record.content] : [record.content, ""];
    const texts = [record.structure, content, bulk].map(tsvJson);
    return tsvRow([owner, received_at, runKey, ...texts, ...AS_THEY_ARE.map((column) => record[column])]);
  });
  return { trace_keys: [...keys.values()], records, bytes: records.reduce((sum, { length }) => sum + length, 0) };
}

export async function insertRecordRows(engine: Engine, writes: RecordRows[]): Promise<void> {
  // Keys go first. A crash in between leaves a key that leads to nothing, never a record that cannot be found.
  for (const table of ["trace_keys", "records"] as const) {
    const rows = Buffer.concat(writes.flatMap((write) => write[table]));
    if (rows.length > 0) await engine.insertPromptly(table, COLUMNS[table], rows);
  }
}
