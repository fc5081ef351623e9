// The derived `runs` table: writing it, and finding where it has fallen behind the records.
import type { RunSummary } from "@headwater/model";
import { inPieces, jsonRows, type Scope, select } from "./engine.ts";
import type { StoredRun } from "./run-membership.ts";
import { timeColumn } from "./time.ts";

export interface SummarisedRun {
  run: StoredRun;
  summary: RunSummary;
  analyzerVersion: number;
  /** The store's `writtenThrough()`, as it was before the run was looked up. */
  covers: bigint;
  /** When the summary will be out of date even with no new record, in milliseconds since the epoch. */
  reviewAt: number | null;
}

const LIVE_RUNS = "runs FINAL WHERE project = {project:String} AND NOT retired";

export function saveSummaries({ engine, project }: Scope, summaries: SummarisedRun[]): Promise<void> {
  const rows = summaries.map(({ run, summary, analyzerVersion, covers, reviewAt }) => ({
    project,
    run_id: run.id,
    analyzer_version: analyzerVersion,
    covers: `${covers}`,
    review_at: timeColumn(`${BigInt(Math.ceil(reviewAt ?? 0)) * 1_000_000n}`),
    trace_ids: run.traceIds,
    received_at: `${run.receivedAt}`,
    listed_at: timeColumn(summary.start ?? `${run.receivedAt}`),
    source_index: Number.isSafeInteger(summary.source?.index) ? summary.source?.index : 0,
    status: summary.status,
    service: summary.service?.toWellFormed(),
    agent: summary.agent?.toWellFormed(),
    name: summary.name.toWellFormed(),
    headline: summary.headline.toWellFormed(),
    summary: JSON.stringify(summary),
  }));
  return engine.insert("runs", jsonRows(rows));
}

/** Takes runs off the list. Ids that are not on it are ignored. */
export async function retireRuns({ engine, project }: Scope, runIds: string[]): Promise<void> {
  const sql = `SELECT run_id FROM ${LIVE_RUNS} AND run_id IN {ids:Array(String)}`;
  const listed = await inPieces(runIds, (ids) => select<{ run_id: string }>(engine, sql, { project, ids }));
  if (listed.length === 0) return;
  await engine.insert("runs", jsonRows(listed.map(({ run_id }) => ({ project, run_id, retired: true }))));
}

export interface Backlog {
  /** Traces that no summary holds, or that one holds as they were earlier or as another analyzer read them. */
  traceIds: string[];
  reviews: { runId: string; reviewAt: number }[];
}

export async function findBacklog({ engine, project }: Scope, analyzerVersion: number): Promise<Backlog> {
  // A trace that no summary holds is joined to a `covered` of 0.
  const traces = await select<{ trace_id: string }>(
    engine,
    `SELECT trace_id FROM (
      SELECT trace_id, max(written_at) AS written FROM trace_keys WHERE project = {project:String} GROUP BY trace_id
    ) AS writes LEFT JOIN (
      SELECT arrayJoin(trace_ids) AS trace_id, min(if(analyzer_version = {analyzerVersion:UInt32}, covers, 0)) AS covered
      FROM ${LIVE_RUNS} GROUP BY trace_id
    ) AS summaries USING trace_id
    WHERE written > covered ORDER BY written DESC`,
    { project, analyzerVersion },
  );
  const reviews = await select<Backlog["reviews"][number]>(
    engine,
    `SELECT run_id AS runId, toFloat64(intDiv(review_at, 1000000)) AS reviewAt FROM ${LIVE_RUNS} AND review_at > 0`,
    { project },
  );
  return { traceIds: traces.map((row) => row.trace_id), reviews };
}
