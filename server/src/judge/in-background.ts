// A leader's duty: has the judge review the runs that are due. The summaries are its queue, so a crash loses nothing.
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@headwater/store";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { BudgetError } from "./budget.ts";
import { ModelError } from "./model-client.ts";
import type { JudgeOptions, Reviewer } from "./reviewer.ts";

const AT_ONCE = 4;
/** Older runs are reviewed only on request, so that a judge that is newly turned on does not read the whole store. */
const LOOK_BACK_MS = 86_400_000;
const LONGEST_POLL_MS = 15_000;
const LONGEST_PAUSE_MS = 600_000;
/** For a run that the judge has failed on. */
const SET_ASIDE = { max: 2000, ttl: 6 * 3_600_000 };

interface Parts {
  judge: JudgeOptions;
  database: Database;
  reviewerOf(project: string): Reviewer;
  log: Logger;
}

export async function reviewContinually(
  { judge, database, reviewerOf, log }: Parts,
  signal: AbortSignal,
): Promise<void> {
  const setAside = new LRUCache<string, { project: string; id: string }>(SET_ASIDE);
  const pollMs = Math.min(1000 * judge.quietSeconds + 500, LONGEST_POLL_MS);
  const before = (ms: number): bigint => BigInt(Date.now() - ms) * 1_000_000n;

  /** Gives how many runs were due. Throws if the fault is no one run's. */
  async function round(project: string): Promise<number> {
    const store = database.project(project);
    const skip = [...setAside.values()].flatMap((run) => (run.project === project ? run.id : []));
    const times = { since: before(LOOK_BACK_MS), until: before(1000 * judge.quietSeconds) };
    const due = await store.dueReviews({ ...times, sample: judge.sample, skip, most: AT_ONCE });
    const outcomes = await Promise.allSettled(
      due.map(async ({ id, chosen }) => {
        try {
          for (const run of await store.findRuns([id])) await reviewerOf(project).review(run, chosen, signal);
        } catch (error) {
          const isShared = error instanceof BudgetError || (error instanceof ModelError && error.fault === "endpoint");
          // Even then it gives way for a while, since it may be this run that is too large.
          setAside.set(`${project}/${id}`, { project, id }, isShared ? { ttl: 2 * pauseMs } : {});
          if (isShared) throw error;
          if (!signal.aborted) log.warn({ project, run: id }, `A run is not reviewed. ${summaryOf(error)}`);
        }
      }),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    return due.length;
  }

  let pauseMs = pollMs;
  while (!signal.aborted) {
    let fullest = 0;
    try {
      for (const project of await database.projects()) fullest = Math.max(fullest, await round(project));
      if (fullest > 0) pauseMs = pollMs;
      await sleep(fullest === AT_ONCE ? BUSY_MS : pollMs, undefined, { signal });
    } catch (error) {
      if (signal.aborted) return;
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
      log.warn(`Reviews wait for ${Math.ceil(pauseMs / 1000)} s. ${summaryOf(error)}`);
      await sleep(pauseMs, undefined, { signal });
    }
  }
}

/** Behind Kafka a summary takes a moment to show its review, and until then the run is still due. */
const BUSY_MS = 500;

/** An answer may quote the trace, and no erasure reaches a log. */
function summaryOf(error: unknown): string {
  return error instanceof ModelError && error.fault === "answer"
    ? "The judge's answer could not be used."
    : (error as Error).message;
}
