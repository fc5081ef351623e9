// Which traces make up a run. `trace_keys` only says where to look; the stored records decide.
import { createHash } from "node:crypto";
import {
  betterRunKey,
  firstCalls,
  groupBy,
  type MarkedCall,
  type MarkedRecord,
  markedCall,
  NO_RUN_KEY,
  type RunKey,
} from "@headwater/model";
import { inPieces, OF_TRACES, type Scope, select } from "../engine/engine.ts";
import { MARKED, REPLACED } from "../records/stored-record.ts";
import { kinUnder, marksIn } from "./joined-calls.ts";
import { type Vote, votesUnder } from "./votes.ts";

export interface StoredTrace {
  id: string;
  runId: string;
  /** Its marks, by which it may be joined to other calls. */
  call?: MarkedCall;
  /** Every run that its records name. */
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
  /** Those that are in it only by the history that they resend. */
  joined: string[];
  records: number;
  erasedLevels: number;
  receivedAt: bigint;
  /** It differs whenever the run's records do. */
  revision: string;
}

/** The traces that have one of these as their id, or as the run key of some record, and the calls that may join them. */
export async function tracesUnder(scope: Scope, keys: string[]): Promise<StoredTrace[]> {
  return (await walk(scope, keys, new Set())).traces;
}

interface Walk {
  traces: StoredTrace[];
  crowded: Set<string>;
}

async function walk(scope: Scope, keys: string[], changed: Set<string>): Promise<Walk> {
  const traces = new Map<string, StoredTrace>();
  const [seen, crowded] = [new Set(keys), new Set<string>()];
  const unseen = (all: string[]): string[] => all.filter((key) => !seen.has(key) && seen.add(key));
  for (let wanted = keys; wanted.length > 0; ) {
    const found = await inPieces(wanted, async (piece) =>
      [...(await votesUnder(scope, piece))].map(([id, votes]) => countVotes(id, votes)),
    );
    for (const trace of found) traces.set(trace.id, trace);
    const marks = found.flatMap(({ call }) => (call?.isRoot ? marksIn(call) : []));
    const kin = await kinUnder(scope, unseen(marks), changed);
    for (const mark of kin.crowded) crowded.add(mark);
    wanted = unseen(kin.traceIds).filter((id) => !traces.has(id));
  }
  const all = [...traces.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  const firsts = firstCalls(
    all.flatMap(({ call }) => call ?? []),
    crowded,
  );
  for (const trace of all) trace.runId = firsts.get(trace.id) ?? trace.runId;
  return { traces: all, crowded };
}

interface Touch {
  runId: string;
  traceId: string;
}

/** Not only each trace's run: a late key may have taken the trace away from any of the others that it names. */
export async function runsTouchedBy(scope: Scope, traces: string[]): Promise<Touch[]> {
  const { engine, project } = scope;
  const sql = `SELECT DISTINCT run_key_rank = ${MARKED} AS isMarked, if(isMarked, trace_id, run_key) AS runId,
    trace_id AS traceId FROM records WHERE ${OF_TRACES}`;
  const named = await inPieces(traces, (traceIds) =>
    select<Touch & { isMarked: number }>(engine, sql, { project, traceIds }),
  );
  const marked = named.flatMap(({ isMarked, traceId }) => (isMarked ? traceId : []));
  return [...named.map(({ runId, traceId }) => ({ runId, traceId })), ...(await joinsTouchedBy(scope, marked))];
}

/** A call may join or part its kin, and each that followed no other until then has been a run of its own. */
async function joinsTouchedBy(scope: Scope, traceIds: string[]): Promise<Touch[]> {
  const changed = new Set(traceIds);
  const { traces, crowded } = await walk(scope, traceIds, changed);
  const given = new Set(traces.flatMap(({ id, call }) => (changed.has(id) && call?.gives) || []));
  const before = firstCalls(
    traces.flatMap(({ id, call }) => (!changed.has(id) && call) || []),
    new Set([...crowded].filter((mark) => !given.has(mark))),
  );
  return traces.flatMap(({ id, runId, call }) => {
    const traceId = changed.has(id) ? id : traceIds[0];
    const wasFirst = call?.isRoot && (!before.has(id) || call.resends.some(({ mark }) => given.has(mark)));
    const runIds = wasFirst && id !== runId ? [runId, id] : [runId];
    return runIds.map((runId) => ({ runId, traceId }));
  });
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
    joined: traces.flatMap((trace) => (trace.keys.includes(id) ? [] : trace.id)),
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
  const marked: MarkedRecord[] = [];
  const keys = votes.map(({ run_key, run_key_rank: rank, first_start }): RunKey => {
    const start = BigInt(first_start);
    if (rank === MARKED) marked.push({ marks: run_key, start });
    return rank === MARKED ? { rank: NO_RUN_KEY, start, id } : { rank, start, id: run_key };
  });
  const best = keys.reduce(betterRunKey);
  return {
    id,
    runId: best.id,
    call: marked.length > 0 ? markedCall(id, marked, best.rank < MARKED) : undefined,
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
