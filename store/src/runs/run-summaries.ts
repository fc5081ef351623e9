// The derived tables: writing them, and finding where they have fallen behind the records.
import { randomUUID } from "node:crypto";
import { inPieces, jsonRows, type Scope, select } from "../engine/engine.ts";
import { timeColumn } from "../engine/time.ts";
import { type DerivedRows, wellFormedRows } from "./derived-rows.ts";
import { ALL_STEPS, LIVE_RUNS } from "./derived-tables.ts";
import type { StoredRun } from "./run-membership.ts";
import { rowsReplacedBy } from "./step-edition.ts";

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

const INDEXED_AT_ONCE_BYTES = 16 * 2 ** 20;

/** A large run comes alone, and to copy its steps would hold up the thread that takes in traces. */
function joined(pieces: Uint8Array[]): Buffer {
  if (pieces.length !== 1) return Buffer.concat(pieces);
  const [{ buffer, byteOffset, length }] = pieces;
  return Buffer.from(buffer, byteOffset, length);
}

/**
 * A new edition's steps go before the run's row, which switches readers to them. An amendment's go after it, as it
 * hides the rows that they replace. So no step is ever seen twice, and a crash in between leaves the run short of steps.
 */
export async function saveSummaries(scope: Scope, summaries: SummarisedRun[]): Promise<void> {
  const { engine } = scope;
  async function saveSteps(areAmendments: boolean): Promise<void> {
    const steps = joined(summaries.flatMap(({ rows }) => (areAmendments === !!rows.amendment ? [rows.steps] : [])));
    // Each index is more files to sync, so the first merge builds them. A large part may wait long for that.
    const settings = { materialize_skip_indexes_on_insert: Number(steps.length > INDEXED_AT_ONCE_BYTES) };
    if (steps.length > 0) await engine.insert("steps", steps, settings);
  }
  const runs = await Promise.all(
    summaries.map(async ({ run, rows, stamp, covers, reviewAt }) => ({
      ...rows.run,
      replaced: rows.amendment && (await rowsReplacedBy(scope, run.id, rows.amendment)),
      analyzer_version: stamp.analyzerVersion,
      settings_digest: digestOf(stamp),
      covers: `${covers}`,
      review_at: timeColumn(`${BigInt(Math.ceil(reviewAt ?? 0)) * 1_000_000n}`),
      trace_ids: run.traceIds,
      received_at: `${run.receivedAt}`,
    })),
  );
  await fileJoinedCalls(scope, summaries);
  await saveSteps(false);
  await engine.insert("runs", wellFormedRows(runs));
  await saveSteps(true);
}

/** The `written_at` of a key that a summary filed. It tells of no write of records. */
export const BY_SUMMARY = 0;

/** An erasure finds what was derived from a trace by its keys, and a joined call's records do not name its run. */
async function fileJoinedCalls({ engine, project }: Scope, summaries: SummarisedRun[]): Promise<void> {
  const rows = summaries.flatMap(({ run }) =>
    run.joined.map((trace_id) => ({ project, key: run.id, trace_id, written_at: BY_SUMMARY })),
  );
  if (rows.length > 0) await engine.insert("trace_keys", jsonRows(rows));
}

const NOTES = { spectrum: "spectrum", refusal: "refusal", view: "toJSONString(first_view)" };
export type NoteName = keyof typeof NOTES;

/** What is stored with a run's summary, unless that has another stamp. */
export async function readNote<Note>(
  { engine, project }: Scope,
  runId: string,
  name: NoteName,
  stamp: Stamp,
): Promise<Note | undefined> {
  const [row] = await select<{ note: string }>(
    engine,
    `SELECT ${NOTES[name]} AS note FROM ${LIVE_RUNS} AND run_id = {runId:String} AND note != ''
      AND analyzer_version = {analyzerVersion:UInt32} AND settings_digest = {settingsDigest:String}`,
    { project, runId, ...stamp, settingsDigest: digestOf(stamp) },
  );
  return row && JSON.parse(row.note);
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
  /** Traces that no summary holds, or two, or that one holds as they were earlier, as another analyzer read them, or in part. */
  traceIds: string[];
  reviews: { runId: string; reviewAt: number }[];
}

export async function findBacklog({ engine, project }: Scope, stamp: Stamp): Promise<Backlog> {
  // After a crash between a save's two inserts, the run's row can name steps that are not there.
  const isSound = `analyzer_version = {analyzerVersion:UInt32} AND settings_digest IN ({settingsDigest:String}, {withCaps:String})
    AND (step_count = 0 OR (edition, step_count) IN (SELECT edition, toUInt32(count()) FROM ${ALL_STEPS} GROUP BY edition))`;
  // A trace that no summary holds is joined to a `covered` of 0.
  const traces = await select<{ trace_id: string }>(
    engine,
    `SELECT trace_id FROM (
      SELECT trace_id, max(written_at) AS written FROM trace_keys WHERE project = {project:String} GROUP BY trace_id
    ) AS writes LEFT JOIN (
      SELECT arrayJoin(trace_ids) AS trace_id, if(count() > 1, 0, min(if(${isSound}, covers, 0))) AS covered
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
