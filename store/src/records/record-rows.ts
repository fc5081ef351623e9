// What one write adds to `records` and `trace_keys`.
import { csvRow, fitsCsv, quoted } from "../engine/csv.ts";
import { type Engine, jsonRows } from "../engine/engine.ts";
import { StoredRecord } from "./stored-record.ts";

/** What an erasure leaves of a record keeps the time at which that was received. */
export type WrittenRecord = StoredRecord & { received_at?: string };

type Row = Record<string, string | number | boolean>;

const COLUMNS = {
  trace_keys: ["project", "written_at", "trace_id", "key"],
  records: ["project", "received_at", "bulk", ...StoredRecord.keyof().options],
};
type Table = keyof typeof COLUMNS;
const FREE_TEXT = new Set(["project", "key", "run_key"]);

export interface RecordRows extends Record<Table, Buffer[]> {
  /** CSV is the faster. A write is all in one format, so that its records are stored all or none. */
  format: "csv" | "json";
  bytes: number;
}

export function recordRows(project: string, written: WrittenRecord[], stamp: string, large: Set<string>): RecordRows {
  const format = fitsCsv(project) && written.every(({ run_key }) => fitsCsv(run_key)) ? "csv" : "json";
  const encode = (table: Table, row: Row): Buffer =>
    format === "csv"
      ? csvRow(COLUMNS[table].map((name) => (FREE_TEXT.has(name) ? quoted(`${row[name]}`) : row[name])))
      : jsonRows([Object.fromEntries(COLUMNS[table].map((name) => [name, row[name]]))]);
  const keys = new Map<string, Buffer>();
  const records = written.map((record) => {
    const { trace_id, run_key, received_at = stamp } = record;
    for (const key of [trace_id, run_key]) {
      if (!keys.has(trace_id + key))
        keys.set(trace_id + key, encode("trace_keys", { project, written_at: stamp, trace_id, key }));
    }
    return encode("records", {
      ...record,
      project,
      received_at,
      ...(large.has(trace_id) ? { content: "", bulk: record.content } : { bulk: "" }),
    });
  });
  const bytes = records.reduce((sum, { length }) => sum + length, 0);
  return { format, trace_keys: [...keys.values()], records, bytes };
}

export async function insertRecordRows(engine: Engine, writes: RecordRows[]): Promise<void> {
  // Keys go first. A crash in between leaves a key that leads to nothing, never a record that cannot be found.
  for (const table of ["trace_keys", "records"] as const) {
    const [csv, json] = ["csv", "json"].map((format) =>
      Buffer.concat(writes.flatMap((write) => (write.format === format ? write[table] : []))),
    );
    if (csv.length > 0) await engine.insertPromptly(table, COLUMNS[table], csv);
    if (json.length > 0) await engine.insert(table, json);
  }
}
