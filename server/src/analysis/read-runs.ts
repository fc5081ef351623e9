import { LimitError, type Spectrum } from "@headwater/model";
import type { Attempt, RawRecords, Store, StoredRun } from "@headwater/store";
import { OverCapError } from "../processes/capped-process.ts";
import { type Held, keyOf, quietRunOf, type Reply, type RunTask, type Settings } from "./tasks.ts";
import type { Worker } from "./workers.ts";

/** Up to this far over the limit, or up to twice it, a run is read, and the analyzer takes its first events. */
const LEEWAY_RECORDS = 10_000;
const MOST_BYTES = 2 ** 31 - 1;

export async function readRuns(
  store: Store,
  runs: StoredRun[],
  settings: Settings,
  worker: Worker,
): Promise<RawRecords> {
  checkSizes(runs, settings);
  const traceIds = runs.flatMap((run) => run.traceIds);
  const expected = runs.reduce((sum, { records }) => sum + records, 0);
  // A run that is read alone may be followed, and then its cursor must be where the reading ended.
  const through = runs.length === 1 ? runs[0].through : undefined;
  return readFor(worker, MOST_BYTES, (mostBytes) => store.readRecords(traceIds, { mostBytes, expected, through }));
}

function checkSizes(runs: StoredRun[], { maxEvents }: Settings): void {
  const large = runs.find(({ records }) => records > maxEvents + Math.max(maxEvents, LEEWAY_RECORDS));
  if (large) {
    throw new LimitError(`The run has ${large.records} records, far over the limit of ${maxEvents} (--max-events).`);
  }
}

/** What the run has gained, unless it has also lost something. The worker checks by their count that these are all. */
async function readSince(store: Store, held: Held, run: StoredRun, worker: Worker): Promise<RawRecords | undefined> {
  const { traceIds, erasedLevels, revision, readable, through: after } = held.run;
  if (run.revision === revision) return [];
  const known = new Set(traceIds);
  const gained = run.traceIds.filter((id) => !known.has(id));
  if (run.erasedLevels !== erasedLevels || run.traceIds.length - gained.length < known.size) return undefined;
  return readFor(worker, MOST_BYTES, async (room) => {
    const how = { mostBytes: room - held.bytes, expected: run.readable - readable, through: run.through };
    return [...(await store.readRecords(traceIds, { ...how, after })), ...(await store.readRecords(gained, how))];
  });
}

interface Work<Result> {
  call(task: RunTask, records: RawRecords): Promise<Reply<Result>>;
  spectrumFor(attempt: Attempt, run: StoredRun): Promise<Spectrum>;
}

/** Gives the worker only what it lacks of a run. `isReused` if it did not have to start anew. */
export async function followIn<Result>(
  worker: Worker,
  { store, settings }: { store: Store; settings: Settings },
  found: StoredRun,
  work: Work<Result>,
): Promise<{ run: StoredRun; result: Result; isReused: boolean }> {
  const { project } = store;
  const held = worker.isRunning ? await worker.call("held", keyOf(project, found)) : undefined;
  // Other work may have taken the worker further while this waited its turn.
  const [run = found] = held && held.run.through > found.through ? await store.findRuns([found.id]) : [];
  checkSizes([run], settings);
  const task: RunTask = { project, settings, subject: quietRunOf(run), after: held?.run.revision };
  let records = held && (await readSince(store, held, run, worker));
  for (let isReused = true; ; ) {
    if (!records) [task.after, isReused] = [undefined, false];
    const reply = await work.call(task, records ?? (await readRuns(store, [run], settings, worker)));
    if ("result" in reply) return { run, result: reply.result, isReused };
    records = reply.lacks === "records" ? undefined : [];
    if (reply.lacks !== "records")
      [task.after, task.spectrum] = [run.revision, await work.spectrumFor(reply.lacks, run)];
  }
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
