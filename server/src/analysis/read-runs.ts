import { LimitError } from "@headwater/model";
import type { RawRecords, Store, StoredRun } from "@headwater/store";
import { OverCapError } from "../processes/capped-process.ts";
import type { Settings } from "./tasks.ts";
import type { Worker } from "./workers.ts";

/** Up to this far over the limit, or up to twice it, a run is read, and the analyzer takes its first events. */
const LEEWAY_RECORDS = 10_000;

export async function readRuns(
  store: Store,
  runs: StoredRun[],
  { maxEvents }: Settings,
  worker: Worker,
): Promise<RawRecords> {
  const large = runs.find(({ records }) => records > maxEvents + Math.max(maxEvents, LEEWAY_RECORDS));
  if (large) {
    throw new LimitError(`The run has ${large.records} records, far over the limit of ${maxEvents} (--max-events).`);
  }
  const traceIds = runs.flatMap((run) => run.traceIds);
  const expected = runs.reduce((sum, { records }) => sum + records, 0);
  return readFor(worker, 2 ** 31 - 1, (mostBytes) => store.readRecords(traceIds, { mostBytes, expected }));
}

/** Records pass through the server's memory, so it reads no more of them than the worker could parse. */
export function readFor(
  worker: Worker,
  ceiling: number,
  read: (mostBytes: number) => Promise<RawRecords>,
): Promise<RawRecords> {
  const room = Math.floor(worker.options.caps.memoryBytes / 4);
  return read(Math.min(room, ceiling)).catch((error) => {
    throw error instanceof LimitError && room < ceiling ? new OverCapError("memoryBytes") : error;
  });
}
