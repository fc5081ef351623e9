// The other tables in which a trace's text can stand. A run's id is such text.

import { inPieces, jsonRows, type Scope, select } from "../engine/engine.ts";
import { EACH_KEY } from "../records/stored-record.ts";
import { wellFormedRows } from "../runs/derived-rows.ts";
import { BY_SUMMARY, nextGeneration, retireRuns } from "../runs/run-summaries.ts";
import type { Fence } from "./fence.ts";
import { listOf, mutate, piecesOf } from "./mutations.ts";

const OURS = "project = {project:String}";
/** More tries than any alert gets, so that the row which abandons it stands. */
const LAST_ATTEMPT = 2 ** 32 - 1;
const ALERT_ID = "sipHash64(rule, subject, occurrence)";

export interface TraceKey {
  trace_id: string;
  key: string;
}

/** They name every run that the traces have ever been in. At most 1,000 traces. */
export function filedKeys({ engine, project }: Scope, traceIds: string[]): Promise<TraceKey[]> {
  const sql = `SELECT DISTINCT trace_id, key FROM trace_keys WHERE ${OURS} AND trace_id IN {traceIds:Array(String)}`;
  return select(engine, sql, { project, traceIds });
}

/** Starts to delete all that was derived from the runs with these keys. Gives the traces that the summaries held. */
export async function deleteDerived(scope: Scope, fence: Fence, filed: TraceKey[]): Promise<string[]> {
  const { engine, project } = scope;
  const keys = [...new Set(filed.map(({ key }) => key))];
  const ask = <Row>(sql: string): Promise<Row[]> =>
    inPieces(keys, (piece) => select<Row>(engine, sql, { project, keys: piece }));
  const OF_RUNS = `${OURS} AND run_id IN {keys:Array(String)}`;
  const OF_ALERTS = `${OURS} AND body != '' AND JSONExtractString(body, 'headwater', 'run') IN {keys:Array(String)}`;

  const held = await ask<{ id: string }>(`SELECT DISTINCT arrayJoin(trace_ids) AS id FROM runs WHERE ${OF_RUNS}`);
  // With the runs retired and their alerts given up, nobody has a reason to write such rows again.
  await retireRuns(scope, keys, await nextGeneration(scope));
  const pending = await ask<object>(`SELECT rule, subject, occurrence, raised_at FROM alerts FINAL WHERE ${OF_ALERTS}`);
  const abandoned = pending.map((alert) => ({ project, ...alert, state: "abandoned", attempts: LAST_ATTEMPT }));
  if (abandoned.length > 0) await engine.insert("alerts", wellFormedRows(abandoned));
  await fence.cleared();

  for (const table of ["runs", "steps"] as const) {
    const rows = await ask<{ edition: string }>(`SELECT DISTINCT edition FROM ${table} WHERE ${OF_RUNS}`);
    for (const piece of piecesOf(rows))
      await mutate(scope, table, `edition IN ${listOf(piece.map(({ edition }) => edition))}`);
  }
  const alerts = await ask<{ id: string }>(`SELECT DISTINCT ${ALERT_ID} AS id FROM alerts WHERE ${OF_ALERTS}`);
  for (const piece of piecesOf(alerts))
    await mutate(scope, "alerts", `body != '' AND ${ALERT_ID} IN (${piece.map(({ id }) => BigInt(id))})`);
  return held.map(({ id }) => id);
}

/**
 * Starts to delete the keys that no record carries any more. They cannot be named, so the others are written again
 * at `stamp`, and all that are older go. Every earlier write must have ended.
 */
export async function deleteOutdatedKeys(scope: Scope, filed: TraceKey[], stamp: bigint): Promise<void> {
  const { engine, project } = scope;
  const live = await select<TraceKey>(
    engine,
    `SELECT DISTINCT trace_id, ${EACH_KEY} AS key FROM records FINAL
    WHERE ${OURS} AND trace_id IN {traceIds:Array(String)}`,
    { project, traceIds: [...new Set(filed.map((row) => row.trace_id))] },
  );
  const carried = new Set(live.map((row) => row.trace_id + row.key));
  const outdated = new Set(filed.filter((row) => !carried.has(row.trace_id + row.key)).map((row) => row.trace_id));
  if (outdated.size === 0) return;
  const renewed = live
    .filter((row) => outdated.has(row.trace_id))
    .map((row) => ({ project, ...row, written_at: `${stamp}` }));
  if (renewed.length > 0) await engine.insert("trace_keys", jsonRows(renewed));
  // No record carries the id of a run of joined calls. It is no text, and a later erasure needs it.
  const remaining = new Set(renewed.map((row) => row.trace_id));
  const isNeeded =
    remaining.size > 0 ? `written_at = ${BY_SUMMARY} AND trace_id IN ${listOf([...remaining])}` : "false";
  await mutate(
    scope,
    "trace_keys",
    `trace_id IN ${listOf([...outdated])} AND written_at < ${stamp} AND NOT (${isNeeded})`,
  );
}
