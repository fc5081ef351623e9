import { LimitError } from "@headwater/model";
import type { RawRecords, Store, StoredRun } from "@headwater/store";
import type { Settings } from "./tasks.ts";
import { HEAP_BYTES } from "./worker-pool.ts";

/** Up to this far over the limit, or up to twice it, a run is read, and the analyzer takes its first events. */
const LEEWAY_RECORDS = 10_000;
/** More could not be parsed within a thread's heap. */
const MOST_BYTES = Math.min(Math.floor(HEAP_BYTES / 2), 2 ** 31 - 1);

/** The runs' records. It throws a `LimitError` for too many or too much, without having read them all. */
export async function readRuns(store: Store, runs: StoredRun[], { maxEvents }: Settings): Promise<RawRecords> {
  const large = runs.find(({ records }) => records > maxEvents + Math.max(maxEvents, LEEWAY_RECORDS));
  if (large) {
    throw new LimitError(`The run has ${large.records} records, far over the limit of ${maxEvents} (--max-events).`);
  }
  const traceIds = runs.flatMap((run) => run.traceIds);
  const expected = runs.reduce((sum, { records }) => sum + records, 0);
  return store.readRecords(traceIds, { mostBytes: MOST_BYTES, expected });
}
