import { append, groupBy } from "../plumbing/group-by.ts";
import { ATTR } from "./attributes.ts";
import { firstCalls, type MarkedRecord, markedCall } from "./call-marks.ts";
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

/** Gives a record's marks, as `writeMarks` writes them. */
export type Marker = (record: TraceRecord) => string | undefined;

/** Which run each trace is in, as its records come. With no `Marker`, calls are not joined by their history. */
export class RunVotes {
  readonly #keys = new Map<string, RunKey>();
  readonly #marked = new Map<string, MarkedRecord[]>();

  constructor(private readonly marksOf?: Marker) {}

  add(record: TraceRecord): void {
    const key = runKeyOf(record);
    this.#keys.set(record.traceId, betterRunKey(this.#keys.get(record.traceId) ?? key, key));
    const marks = this.marksOf?.(record);
    if (marks) append(this.#marked, record.traceId, { marks, start: key.start });
  }

  runIdsByTrace(): Map<string, string> {
    const isNamed = (traceId: string): boolean => this.#keys.get(traceId)?.rank !== NO_RUN_KEY;
    const firsts = firstCalls(Array.from(this.#marked, ([id, records]) => markedCall(id, records, isNamed(id))));
    return new Map(Array.from(this.#keys, ([traceId, { id }]) => [traceId, firsts.get(traceId) ?? id]));
  }
}

/** Records by the id of their run. */
export function groupRuns(records: TraceRecord[], marksOf?: Marker): Map<string, TraceRecord[]> {
  const votes = new RunVotes(marksOf);
  for (const record of records) votes.add(record);
  const runIds = votes.runIdsByTrace();
  return groupBy(records, ({ traceId }) => runIds.get(traceId) as string);
}
