import type { Store, StoredTrace } from "@headwater/store";

export const TRACES_AT_ONCE = 1000;
/** The records' replacements are held in memory. */
export const ERASED_AT_ONCE = { records: 50_000, items: TRACES_AT_ONCE };

/** By run id, all the traces of the runs that these traces are in. */
export async function runsOf(store: Store, traceIds: string[]): Promise<Map<string, StoredTrace[]>> {
  const asked = new Set(traceIds);
  const own = (await store.findTraces(traceIds)).filter(({ id }) => asked.has(id));
  const runs = new Map(own.map(({ runId }): [string, StoredTrace[]] => [runId, []]));
  for (const trace of await store.findTraces([...runs.keys()])) runs.get(trace.runId)?.push(trace);
  return runs;
}

/** A later call can part a run of joined calls. Whoever names that run means those that have left it too. */
export async function namedRun(store: Store, reference: string): Promise<{ id: string; traceIds: string[] }> {
  const { id, traceIds } = await store.resolveRun(reference, { whole: true });
  return { id, traceIds: [...new Set([...traceIds, ...(await store.onceJoinedTo([id, reference]))])] };
}
