// What one write adds to `records` and `trace_keys`.
import { csvRow, quoted } from "./csv.ts";
import type { Engine } from "./engine.ts";
import { StoredRecord } from "./stored-record.ts";

export interface RecordRows {
  keys: Buffer[];
  records: Buffer[];
  bytes: number;
}

/** What an erasure leaves of a record keeps the time at which that was received. */
export type WrittenRecord = StoredRecord & { received_at?: string };

const OWN_COLUMNS = StoredRecord.keyof().options;
const RECORD_COLUMNS = ["project", "received_at", ...OWN_COLUMNS];
const KEY_COLUMNS = ["project", "written_at", "trace_id", "key"];

export function recordRows(project: string, records: WrittenRecord[], stamp: string): RecordRows {
  const owner = quoted(project);
  const keys = new Map<string, Buffer>();
  const rows = records.map((record) => {
    const { trace_id, run_key, received_at = stamp } = record;
    for (const key of [trace_id, run_key]) {
      if (!keys.has(trace_id + key)) keys.set(trace_id + key, csvRow([owner, stamp, trace_id, quoted(key)]));
    }
    const own = OWN_COLUMNS.map((name) => (name === "run_key" ? quoted(run_key) : record[name]));
    return csvRow([owner, received_at, ...own]);
  });
  return { keys: [...keys.values()], records: rows, bytes: rows.reduce((sum, { length }) => sum + length, 0) };
}

export async function insertRecordRows(engine: Engine, writes: RecordRows[]): Promise<void> {
  const records = writes.flatMap((write) => write.records);
  if (records.length === 0) return;
  // Keys go first. A crash in between leaves a key that leads to nothing, never a record that cannot be found.
  await engine.insertPromptly("trace_keys", KEY_COLUMNS, Buffer.concat(writes.flatMap((write) => write.keys)));
  await engine.insertPromptly("records", RECORD_COLUMNS, Buffer.concat(records));
}
