import { LimitError } from "@headwater/model";
import { inPieces, type Scope, select } from "./engine.ts";
import { RefusedError } from "./engine-errors.ts";
import { RAW_COLUMNS, type RawRecords } from "./record-columns.ts";
import type { StoredRecord } from "./stored-record.ts";

const OF_TRACES = "project = {project:String} AND trace_id IN {traceIds:Array(String)}";

/** Each record once, as its first copy. */
export function readRecords(scope: Scope, traces: string[], mostBytes = 2 ** 31): Promise<RawRecords> {
  return readColumns(scope, RAW_COLUMNS, traces, mostBytes);
}

export function readColumns(
  { engine, project }: Scope,
  columns: string,
  traces: string[],
  mostBytes: number,
): Promise<RawRecords> {
  const sql = `SELECT ${columns} FROM records FINAL WHERE ${OF_TRACES}`;
  let room = mostBytes;
  return inPieces(traces, async (traceIds) => {
    const bound = { max_result_bytes: Math.max(1, room) };
    const piece = await engine.query(sql, { project, traceIds }, "TabSeparatedRaw", bound).catch((error) => {
      if (!(error instanceof RefusedError && error.reason === "TOO_MANY_ROWS_OR_BYTES")) throw error;
      throw new LimitError(
        `The run's records are over ${Math.round(mostBytes / 2 ** 20)} MiB, too much for one analysis.`,
      );
    });
    room -= piece.length;
    return [piece];
  });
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
