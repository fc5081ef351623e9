import { ATTR } from "./attributes.ts";
import type { TraceRecord } from "./record.ts";
import { namesRun } from "./structure.ts";
import { RUN_KEYS } from "./structure-keys.ts";

/** One record's vote on which run its trace belongs to. The least (rank, start, id) among a trace's records wins. */
export interface RunKey {
  rank: number;
  start: bigint;
  id: string;
}

export function runKeyOf(record: TraceRecord): RunKey {
  const start = BigInt(record.start);
  for (let rank = 0; rank < RUN_KEYS.length; rank++) {
    // On a resource, a session id describes the process. Only our own key is meant for a run there.
    const value = record.attributes[RUN_KEYS[rank]] ?? (rank === 0 ? record.resource[ATTR.runId] : undefined);
    if (namesRun(value)) return { rank, start, id: `${value}` };
  }
  return { rank: NO_RUN_KEY, start, id: record.traceId };
}

/** The rank of a record that names no run. It is stored, so it stays clear of the ranks that later keys may take. */
export const NO_RUN_KEY = 255;

export function betterRunKey(a: RunKey, b: RunKey): RunKey {
  if (a.rank !== b.rank) return a.rank < b.rank ? a : b;
  if (a.start !== b.start) return a.start < b.start ? a : b;
  return a.id <= b.id ? a : b;
}

/** Records by the id of their run. */
export function groupRuns(records: TraceRecord[]): Map<string, TraceRecord[]> {
  const keys = new Map<string, RunKey>();
  for (const record of records) {
    const key = runKeyOf(record);
    keys.set(record.traceId, betterRunKey(keys.get(record.traceId) ?? key, key));
  }
  const runs = new Map<string, TraceRecord[]>();
  for (const record of records) {
    const { id } = keys.get(record.traceId) as RunKey;
    const run = runs.get(id);
    if (run) run.push(record);
    else runs.set(id, [record]);
  }
  return runs;
}
