import type { TraceRecord } from "@headwater/model";
import type { Digester } from "./digest.ts";
import { inPieces, type Scope, select } from "./engine.ts";
import { RAW_COLUMNS, type RawRecords } from "./record-columns.ts";

const OF_TRACES = "project = {project:String} AND trace_id IN {traceIds:Array(String)}";

/** Each record once, as its first copy. */
export function readRecords({ engine, project }: Scope, traces: string[]): Promise<RawRecords> {
  const sql = `SELECT ${RAW_COLUMNS} FROM records FINAL WHERE ${OF_TRACES}`;
  return inPieces(traces, async (traceIds) => [await engine.query(sql, { project, traceIds }, "TabSeparatedRaw")]);
}

/** The records that the store does not hold yet, each once. */
export async function unheldRecords(scope: Scope, digest: Digester, records: TraceRecord[]): Promise<TraceRecord[]> {
  const sql = `SELECT digest FROM records WHERE ${OF_TRACES}`;
  const rows = await inPieces([...new Set(records.map((record) => record.traceId))], (traceIds) =>
    select<{ digest: string }>(scope.engine, sql, { project: scope.project, traceIds }),
  );
  const seen = new Set(rows.map((row) => row.digest));
  return records.filter((record) => {
    const identity = digest(record);
    return !seen.has(identity) && seen.add(identity);
  });
}
