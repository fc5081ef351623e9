import { inPieces, type Scope, select } from "./engine.ts";
import { RAW_COLUMNS, type RawRecords } from "./record-columns.ts";
import type { StoredRecord } from "./stored-record.ts";

const OF_TRACES = "project = {project:String} AND trace_id IN {traceIds:Array(String)}";

/** Each record once, as its first copy. */
export function readRecords({ engine, project }: Scope, traces: string[]): Promise<RawRecords> {
  const sql = `SELECT ${RAW_COLUMNS} FROM records FINAL WHERE ${OF_TRACES}`;
  return inPieces(traces, async (traceIds) => [await engine.query(sql, { project, traceIds }, "TabSeparatedRaw")]);
}

/** The records that the store does not hold yet, each once. */
export async function unheldRecords(scope: Scope, records: StoredRecord[]): Promise<StoredRecord[]> {
  const sql = `SELECT digest FROM records WHERE ${OF_TRACES}`;
  const rows = await inPieces([...new Set(records.map((record) => record.trace_id))], (traceIds) =>
    select<{ digest: string }>(scope.engine, sql, { project: scope.project, traceIds }),
  );
  const seen = new Set(rows.map((row) => row.digest));
  return records.filter(({ digest }) => !seen.has(digest) && seen.add(digest));
}
