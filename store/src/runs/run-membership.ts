// Which traces make up a run. `trace_keys` only says where to look; the stored records decide.
import { createHash } from "node:crypto";
import { betterRunKey, groupBy, type RunKey } from "@headwater/model";
import { inPieces, OF_TRACES, type Scope, select } from "../engine/engine.ts";
import { REPLACED } from "../records/stored-record.ts";
import { type Vote, votesUnder } from "./votes.ts";

export interface StoredTrace {
  id: string;
  runId: string;
  /** Every run that it belongs to now, or may have belonged to earlier. */
  keys: string[];
  records: number;
  /** The sum of its records' `erased`. */
  erasedLevels: number;
  /** When the first copy of its newest record came. An annotation is no sign of life, and does not count. */
  receivedAt: bigint;
  /** How many records a read gives, and the time of the last to come. */
  readable: number;
  through: bigint;
}

export interface StoredRun extends Pick<StoredTrace, "readable" | "through"> {
  id: string;
  traceIds: string[];
  records: number;
  erasedLevels: number;
  receivedAt: bigint;
  /** It differs whenever the run's records do. */
  revision: string;
}

/** The traces that have one of these as their id, or as the run key of some record. */
export async function tracesUnder(scope: Scope, keys: string[]): Promise<StoredTrace[]> {
  const traces = await inPieces(keys, async (piece) =>
    [...(await votesUnder(scope, piece))].map(([id, votes]) => countVotes(id, votes)),
  );
  const distinct = new Map(traces.map((trace) => [trace.id, trace]));
  return [...distinct.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Not only each trace's run: a late key may have taken the trace away from any of the others that it names. */
export function runsTouchedBy(
  { engine, project }: Scope,
  traces: string[],
): Promise<{ runId: string; traceId: string }[]> {
  const sql = `SELECT DISTINCT run_key AS runId, trace_id AS traceId FROM records WHERE ${OF_TRACES}`;
  return inPieces(traces, (traceIds) => select(engine, sql, { project, traceIds }));
}

/** Those of the runs that exist now. */
export async function findRuns(scope: Scope, runIds: string[]): Promise<StoredRun[]> {
  const runs = groupBy(await tracesUnder(scope, runIds), (trace) => trace.runId);
  return runIds.flatMap((id) => {
    const traces = runs.get(id);
    return traces ? [runOf(id, traces)] : [];
  });
}

export function runOf(id: string, traces: StoredTrace[]): StoredRun {
  return {
    id,
    traceIds: traces.map((trace) => trace.id),
    records: traces.reduce((sum, trace) => sum + trace.records, 0),
    erasedLevels: traces.reduce((sum, trace) => sum + trace.erasedLevels, 0),
    receivedAt: traces.map((trace) => trace.receivedAt).reduce(later),
    readable: traces.reduce((sum, trace) => sum + trace.readable, 0),
    through: traces.map((trace) => trace.through).reduce(later),
    // An addition changes the count, an erasure the levels, and a trace sent again after it expired the time.
    revision: createHash("sha256")
      .update(traces.map((trace) => `${trace.id}:${trace.records}:${trace.erasedLevels}:${trace.receivedAt}`).join())
      .digest("base64"),
  };
}

/** The winner is picked here and not in SQL, so that the model's rule is the only one. */
function countVotes(id: string, votes: Vote[]): StoredTrace {
  const keys = votes.map(
    (vote): RunKey => ({ rank: vote.run_key_rank, start: BigInt(vote.first_start), id: vote.run_key }),
  );
  return {
    id,
    runId: keys.reduce(betterRunKey).id,
    keys: [...new Set(keys.map((key) => key.id))],
    records: votes.reduce((sum, vote) => sum + Number(vote.records), 0),
    erasedLevels: votes.reduce((sum, vote) => sum + Number(vote.levels), 0),
    receivedAt: votes.map((vote) => BigInt(vote.last_received_at)).reduce(later),
    readable: votes.reduce((sum, vote) => sum + (vote.run_key_rank === REPLACED ? 0 : Number(vote.records)), 0),
    through: votes.map((vote) => BigInt(vote.through)).reduce(later),
  };
}

function later(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}
