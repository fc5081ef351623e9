import type { Store, StoredTrace } from "@headwater/store";

export const TRACES_AT_ONCE = 1000;
/** Their replacements are held in memory. */
const RECORDS_AT_ONCE = 50_000;

/** By run id, all the traces of the runs that these traces are in. */
export async function runsOf(store: Store, traceIds: string[]): Promise<Map<string, StoredTrace[]>> {
  const asked = new Set(traceIds);
  const own = (await store.findTraces(traceIds)).filter(({ id }) => asked.has(id));
  const runs = new Map(own.map(({ runId }): [string, StoredTrace[]] => [runId, []]));
  for (const trace of await store.findTraces([...runs.keys()])) runs.get(trace.runId)?.push(trace);
  return runs;
}

export function inBatches<Trace extends { records: number }>(traces: Trace[]): Trace[][] {
  const batches: Trace[][] = [];
  let room = 0;
  for (const trace of traces) {
    if (trace.records > room || batches.at(-1)?.length === TRACES_AT_ONCE) {
      batches.push([]);
      room = RECORDS_AT_ONCE;
    }
    batches[batches.length - 1].push(trace);
    room -= trace.records;
  }
  return batches;
}
