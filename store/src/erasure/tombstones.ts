// What writers ask, in a project that has had an erasure. An erased row is its own tombstone.
import { inPieces, OF_TRACES, type Scope, select } from "../engine.ts";
import type { StoredRun } from "../run-membership.ts";
import type { StoredRecord } from "../stored-record.ts";
import { promptly } from "./fence.ts";

/** An erasure came between the reading of a run and the writing of what was derived from it. */
export class OvertakenError extends Error {
  override name = "OvertakenError";
}

/** The digests of the erased records in these records' traces. */
export async function erasedDigests({ engine, project }: Scope, records: StoredRecord[]): Promise<Set<string>> {
  const sql = `SELECT digest FROM records WHERE ${OF_TRACES} AND erased > 0`;
  const rows = await inPieces([...new Set(records.map((record) => record.trace_id))], (traceIds) =>
    select<{ digest: string }>(promptly(engine), sql, { project, traceIds }),
  );
  return new Set(rows.map((row) => row.digest));
}

export async function checkNotErasedSince({ engine, project }: Scope, runs: StoredRun[]): Promise<void> {
  const sql = `SELECT trace_id, toFloat64(count()) AS records, toFloat64(sum(erased)) AS levels
    FROM records FINAL WHERE ${OF_TRACES} GROUP BY trace_id`;
  const rows = await inPieces(
    runs.flatMap((run) => run.traceIds),
    (traceIds) => select<{ trace_id: string; records: number; levels: number }>(engine, sql, { project, traceIds }),
  );
  const now = new Map(rows.map((row) => [row.trace_id, row]));
  for (const { traceIds, records, erasedLevels } of runs) {
    const total = (column: "records" | "levels"): number =>
      traceIds.reduce((sum, id) => sum + (now.get(id)?.[column] ?? 0), 0);
    if (total("records") < records || total("levels") !== erasedLevels)
      throw new OvertakenError("A run was erased while it was being analysed.");
  }
}
