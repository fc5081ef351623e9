// What a trace's records say of its run, and how many they are. A long trace is counted on from where it last was.
import { groupBy } from "@headwater/model";
import { LRUCache } from "lru-cache";
import { type Engine, type Scope, select } from "../engine/engine.ts";

export interface Vote {
  trace_id: string;
  run_key: string;
  run_key_rank: number;
  first_start: string;
  records: string;
  levels: string;
  last_received_at: string;
  through: string;
}

/** A long trace's votes up to a time of receipt, and a checksum of the rows that they were counted from. */
interface Count {
  keys: string[];
  votes: Vote[];
  through: string;
  checksum?: string;
}

const LONG_RECORDS = 3000;
/** Each count adds some. */
const MOST_VOTES = 1000;
const OF_TRACE = "project = {project:String} AND trace_id = {traceId:String}";

const votesOf = (records: string): string => `SELECT trace_id, run_key, run_key_rank,
    min(start) AS first_start, count() AS records, sum(erased) AS levels,
    maxIf(received_at, NOT annotation) AS last_received_at, max(received_at) AS through
  FROM records FINAL WHERE ${records} GROUP BY trace_id, run_key, run_key_rank`;

const COUNTS = new WeakMap<Engine, LRUCache<string, Count>>();

/** The votes of each trace that has one of these as its id, or as the run key of some record. */
export async function votesUnder(scope: Scope, keys: string[]): Promise<Map<string, Vote[]>> {
  const { engine, project } = scope;
  const counts = COUNTS.get(engine) ?? new LRUCache<string, Count>({ max: 100 });
  COUNTS.set(engine, counts);
  const [prefix, asked] = [`${project}/`, new Set(keys)];
  const known = [...counts].filter(
    ([name, count]) => name.startsWith(prefix) && count.keys.some((key) => asked.has(key)),
  );
  const long = known.map(([name]) => name.slice(prefix.length));

  const sql = votesOf(`project = {project:String} AND trace_id IN (SELECT trace_id FROM trace_keys
    WHERE project = {project:String} AND key IN {keys:Array(String)} AND trace_id NOT IN {long:Array(String)})`);
  const traces = groupBy(await select<Vote>(engine, sql, { project, keys, long }), (vote) => vote.trace_id);
  for (const [id, votes] of traces) {
    const isLong = votes.reduce((sum, { records }) => sum + Number(records), 0) > LONG_RECORDS;
    if (isLong) counts.set(prefix + id, { keys: keysOf(votes), votes: [], through: "0" });
  }
  for (const [at, [name, before]] of known.entries()) {
    const count = await countOn(scope, long[at], before);
    counts.set(name, count.votes.length > 0 ? count : undefined);
    if (count.votes.length > 0) traces.set(long[at], count.votes);
  }
  return traces;
}

const keysOf = (votes: Vote[]): string[] => [...new Set(votes.flatMap((vote) => [vote.trace_id, vote.run_key]))];

/** It starts anew if the earlier rows have changed, as by an erasure, a late commit or a merge of copies. */
async function countOn({ engine, project }: Scope, traceId: string, before: Count): Promise<Count> {
  // Before the count, so that a row which comes in between spoils the checksum.
  const [{ through, checksum, ofEarlier }] = await select<Record<"through" | "checksum" | "ofEarlier", string>>(
    engine,
    `SELECT max(received_at) AS through, sum(intHash64(received_at) + erased AS row) AS checksum,
      sumIf(row, received_at <= {after:UInt64} OR erased > 0) AS ofEarlier FROM records WHERE ${OF_TRACE}`,
    { project, traceId, after: before.through },
  );
  const stands = ofEarlier === before.checksum && before.votes.length < MOST_VOTES;
  if (stands && through === before.through) return before;
  // FINAL goes by the key alone in choosing what to read.
  const later = `received_at > {after:UInt64}
    AND span_id IN (SELECT span_id FROM records WHERE ${OF_TRACE} AND received_at > {after:UInt64})`;
  const sql = votesOf(`${OF_TRACE} AND received_at <= {upTo:UInt64} AND ${stands ? later : "true"}`);
  const counted = await select<Vote>(engine, sql, { project, traceId, after: before.through, upTo: through });
  const votes = stands ? [...before.votes, ...counted] : counted;
  return { keys: keysOf(votes), votes, through, checksum };
}
