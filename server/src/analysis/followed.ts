// In an analysis process: the runs that it has analysed lately, ready for their next records and questions.
import { getHeapStatistics } from "node:v8";
import { type Analysis, type Follower, follow, type StepMark } from "@headwater/analyzer";
import type { Spectrum } from "@headwater/model";
import { parseRecords, type RawRecords, type WrittenSteps } from "@headwater/store";
import { LRUCache } from "lru-cache";
import { type Held, keyOf, type Reply, type RunTask } from "./tasks.ts";

/** An analysis takes several times the bytes of its records. */
const CACHE_BYTES = Math.floor(Math.min(getHeapStatistics().heap_size_limit / 16, 256 * 2 ** 20));

export interface Followed extends Held {
  records: number;
  follower: Follower;
  last?: { analysis: Analysis; spectrum?: Spectrum };
  /** How the steps stood in the last summary. */
  summarised?: { generation: bigint; revision: string; mark: StepMark; written: WrittenSteps; start: string | null };
}

/** Weighed by the bytes of their records. One that is over the limit is still kept, alone. */
const recent = new LRUCache<string, Followed>({ max: 64, maxSize: CACHE_BYTES });

export function held(key: string): Held | undefined {
  const followed = recent.get(key);
  return followed && { run: followed.run, bytes: followed.bytes };
}

/** Summaries and answers both come through here, so they agree. */
export function withAnalysis<Result>(
  task: RunTask,
  raw: RawRecords,
  use: (analysis: Analysis, followed: Followed, spectrum?: Spectrum) => Result,
): Reply<Result> {
  const { subject, settings, after, once } = task;
  const { run, silenceMs } = subject;
  const key = keyOf(task.project, run);
  const before = after === undefined ? undefined : recent.get(key);
  // It is put back only when it has taken the records, so that a fault leaves nothing half done.
  recent.delete(key);
  if (before?.run.revision !== after) return { lacks: "records" };
  const bytes = raw.reduce((sum, piece) => sum + piece.length, before?.bytes ?? 1);
  const size = Math.min(bytes, CACHE_BYTES);
  while (!once && recent.calculatedSize + size > CACHE_BYTES) recent.pop();

  const fresh = [...parseRecords(raw)];
  const records = (before?.records ?? 0) + fresh.length;
  // A record that was committed late lies behind the cursor.
  if (before && records !== run.readable) return { lacks: "records" };
  const follower = before?.follower ?? follow(run.id, once ? { ...settings, tail: Infinity } : settings);
  const followed: Followed = { ...before, run, bytes, records, follower };

  function analysed(given: Spectrum | undefined): Analysis {
    const [{ last }, spectrum] = [followed, given?.passed ? given : undefined];
    const isCurrent = last && fresh.length === 0 && silenceMs < (last.analysis.changesAtSilenceMs ?? Infinity);
    if (isCurrent && JSON.stringify(last.spectrum) === JSON.stringify(spectrum)) return last.analysis;
    followed.last = { analysis: follower(fresh.splice(0), { silenceMs, spectrum }), spectrum };
    return followed.last.analysis;
  }

  const { id, status, task: name, service, agent } = analysed(task.spectrum ?? followed.last?.spectrum).summary();
  const isCompared = status === "failed" && name !== undefined && name !== "";
  const spectrum = isCompared ? task.spectrum : undefined;
  const analysis = isCompared && !spectrum ? undefined : analysed(spectrum);
  if (!once) recent.set(key, followed, { size });
  if (!analysis) return { lacks: { id, task: name, service, agent } };
  return { result: use(analysis, followed, spectrum) };
}
