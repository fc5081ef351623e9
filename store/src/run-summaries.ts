// The derived tables: writing them, and finding where they have fallen behind the records.
import { randomUUID } from "node:crypto";
import { type DerivedRows, wellFormedRows } from "./derived-rows.ts";
import { ALL_STEPS, LIVE_RUNS } from "./derived-tables.ts";
import { inPieces, jsonRows, type Scope, select } from "./engine.ts";
import type { StoredRun } from "./run-membership.ts";
import { nowNanos, timeColumn } from "./time.ts";

/** What an analysis depends on, apart from the records. Rows with another stamp are rebuilt. */
export interface Stamp {
  analyzerVersion: number;
  settingsDigest: string;
  /** For the row of a run that has passed its caps. Only such rows are rebuilt when the caps change. */
  caps?: string;
}

const digestOf = ({ settingsDigest, caps = "" }: Stamp): string => settingsDigest + caps;

export interface SummarisedRun {
  run: StoredRun;
  rows: DerivedRows;
  stamp: Stamp;
  /** The store's `writtenThrough()`, as it was before the run was looked up. */
  covers: bigint;
  /** When the summary will be out of date even with no new record, in milliseconds since the epoch. */
  reviewAt: number | null;
}

/**
 * What ranks an analysis that has yet to look up its runs. It is the time by ClickHouse's clock, which all analyzers
 * share, and is above every stored one even if that clock is set back.
 */
export async function nextGeneration({ engine, project }: Scope): Promise<bigint> {
  const sql = `SELECT greatest(toUInt64(toUnixTimestamp64Nano(now64(9))), max(generation) + 1) AS next
    FROM runs WHERE project = {project:String}`;
  return BigInt((await select<{ next: string }>(engine, sql, { project }))[0].next);
}

/** A large run comes alone, and to copy its steps would hold up the thread that takes in traces. */
function joined(pieces: Uint8Array[]): Buffer {
  if (pieces.length !== 1) return Buffer.concat(pieces);
  const [{ buffer, byteOffset, length }] = pieces;
  return Buffer.from(buffer, byteOffset, length);
}

/** The run's own row goes last: it switches readers from the old edition of its steps to the new. */
export async function saveSummaries({ engine }: Scope, summaries: SummarisedRun[]): Promise<void> {
  const steps = joined(summaries.map(({ rows }) => rows.steps));
  // Each index is two more files to sync. The first merge builds them.
  if (steps.length > 0) await engine.insert("steps", steps, { materialize_skip_indexes_on_insert: 0 });
  const runs = summaries.map(({ run, rows, stamp, covers, reviewAt }) => ({
    ...rows.run,
    analyzer_version: stamp.analyzerVersion,
    settings_digest: digestOf(stamp),
    covers: `${covers}`,
    review_at: timeColumn(`${BigInt(Math.ceil(reviewAt ?? 0)) * 1_000_000n}`),
    trace_ids: run.traceIds,
    received_at: `${run.receivedAt}`,
  }));
  await engine.insert("runs", wellFormedRows(runs));
}

/** A stored answer, unless another analyzer gave it or silence has overtaken it. */
export async function readFirstView(
  { engine, project }: Scope,
  runId: string,
  key: string,
  stamp: Stamp,
): Promise<Uint8Array | undefined> {
  const answer = await engine.query(
    `SELECT first_view[{key:String}] AS answer FROM ${LIVE_RUNS} AND run_id = {runId:String} AND answer != ''
      AND analyzer_version = {analyzerVersion:UInt32} AND settings_digest = {settingsDigest:String}
      AND (review_at = 0 OR review_at > {now:UInt64})`,
    { project, runId, key, ...stamp, settingsDigest: digestOf(stamp), now: `${nowNanos()}` },
    "TabSeparatedRaw",
  );
  return answer.length > 0 ? answer : undefined;
}

/** Takes runs off the list. Ids that are not on it are ignored. */
export async function retireRuns({ engine, project }: Scope, runIds: string[], generation: bigint): Promise<void> {
  const sql = `SELECT run_id FROM ${LIVE_RUNS} AND run_id IN {ids:Array(String)}`;
  const listed = await inPieces(runIds, (ids) => select<{ run_id: string }>(engine, sql, { project, ids }));
  if (listed.length === 0) return;
  // An erasure names rows by their edition, so these have one too.
  const retired = { project, retired: true, generation: `${generation}` };
  await engine.insert("runs", jsonRows(listed.map(({ run_id }) => ({ ...retired, run_id, edition: randomUUID() }))));
}

export interface Backlog {
  /** Traces that no summary holds, or that one holds as they were earlier, as another analyzer read them, or in part. */
  traceIds: string[];
  reviews: { runId: string; reviewAt: number }[];
}

export async function findBacklog({ engine, project }: Scope, stamp: Stamp): Promise<Backlog> {
  // After a crash between a save's two inserts, a merge can replace the steps that the run's row still names.
  const isSound = `analyzer_version = {analyzerVersion:UInt32} AND settings_digest IN ({settingsDigest:String}, {withCaps:String})
    AND (step_count = 0 OR (edition, step_count) IN (SELECT edition, toUInt32(count()) FROM ${ALL_STEPS} GROUP BY edition))`;
  // A trace that no summary holds is joined to a `covered` of 0.
  const traces = await select<{ trace_id: string }>(
    engine,
    `SELECT trace_id FROM (
      SELECT trace_id, max(written_at) AS written FROM trace_keys WHERE project = {project:String} GROUP BY trace_id
    ) AS writes LEFT JOIN (
      SELECT arrayJoin(trace_ids) AS trace_id, min(if(${isSound}, covers, 0)) AS covered
      FROM ${LIVE_RUNS} GROUP BY trace_id
    ) AS summaries USING trace_id
    WHERE written > covered ORDER BY written DESC`,
    { project, ...stamp, withCaps: digestOf(stamp) },
  );
  const reviews = await select<Backlog["reviews"][number]>(
    engine,
    `SELECT run_id AS runId, toFloat64(intDiv(review_at, 1000000)) AS reviewAt FROM ${LIVE_RUNS} AND review_at > 0`,
    { project },
  );
  return { traceIds: traces.map((row) => row.trace_id), reviews };
}
