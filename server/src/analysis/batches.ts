import { OvertakenError, type Store, type StoredRun, type SummarisedRun, TooLargeError } from "@headwater/store";
import { inBatches } from "../in-batches.ts";
import type { Reviews } from "./reviews.ts";
import type { RunQueue } from "./run-queue.ts";
import type { Summariser } from "./summariser.ts";
import { QUICK_PROCESSES, type Tiers } from "./workers.ts";

/** Small runs share a read and an insert. */
const BATCH_RECORDS = 8000;
const RETRY_SLOT_MS = 500;
const RETRY_SLOTS = 4;

interface BatchParts {
  store: Store;
  summariser: Summariser;
  queue: RunQueue;
  reviews: Reviews;
  /** For runs whose evidence the new summaries have changed. */
  revisit(runIds: string[], changedAt: number): Promise<void>;
  report(error: unknown): void;
}

/** Summarises and saves the runs that were taken from the queue, and then releases each or puts it back. */
export class Batches {
  /** A heavy run waits for a process of its own, and so takes no other batch's place. */
  readonly #underWay = { quick: new Set<Promise<void>>(), heavy: new Set<Promise<void>>() };
  #stopped = false;

  constructor(private readonly parts: BatchParts) {}

  /** Resolves once the last batch has begun. */
  async start(runIds: string[]): Promise<void> {
    const { store, summariser, queue } = this.parts;
    const covers = store.writtenThrough();
    let runs: StoredRun[];
    let generation: bigint;
    try {
      generation = await store.nextGeneration();
      runs = await store.findRuns(runIds);
      const existing = new Set(runs.map((run) => run.id));
      const gone = runIds.filter((id) => !existing.has(id));
      await store.retireRuns(gone, generation);
      queue.release(gone);
    } catch (error) {
      return this.#retryLater(runIds, error);
    }
    for (const [tier, batch] of batchesOf(runs, summariser.isHeavy)) {
      const underWay = this.#underWay[tier];
      while (tier === "quick" && underWay.size >= QUICK_PROCESSES) await Promise.race(underWay);
      if (this.#stopped) return;
      const done: Promise<void> = this.#summarise(batch, tier, covers, generation).finally(() => underWay.delete(done));
      underWay.add(done);
    }
  }

  /** Starts nothing new, and resolves when what is under way has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#underWay.quick, ...this.#underWay.heavy]);
  }

  async #summarise(runs: StoredRun[], tier: keyof Tiers, covers: bigint, generation: bigint): Promise<void> {
    const { store, summariser, queue, reviews, revisit } = this.parts;
    const runIds = runs.map((run) => run.id);
    try {
      const summaries = await summariser.summarise(runs, tier, covers, generation);
      if (summaries.length > 0) await store.saveSummaries(summaries);
      for (const { run, reviewAt } of summaries) reviews.set(run.id, reviewAt);
      await revisit(await store.runsWithOldEvidence(tasksOf(summaries)), queue.takenSince(runIds));
      const done = summaries.map(({ run }) => run.id);
      // A heavy run's analysis is kept, so its next costs little.
      if (tier === "quick") queue.rest(done, performance.now());
      queue.release(done);
      const isDone = new Set(done);
      queue.putBack(
        runIds.filter((id) => !isDone.has(id)),
        0,
      );
    } catch (error) {
      if (!(error instanceof TooLargeError) || runs.length > 1) return this.#retryLater(runIds, error);
      // It stays behind, so the next start finds it.
      this.parts.report(error);
      queue.release(runIds);
    }
  }

  #retryLater(runIds: string[], error: unknown): void {
    if (!(error instanceof OvertakenError)) this.parts.report(error);
    // They come back in new company, so that one which the store always refuses does not take the rest with it.
    const first = Math.ceil(performance.now() / RETRY_SLOT_MS) + 1;
    for (const id of runIds)
      this.parts.queue.putBack([id], (first + Math.floor(Math.random() * RETRY_SLOTS)) * RETRY_SLOT_MS);
  }
}

/** Unknown if a run was erased, since that may no longer say which task it was of. */
function tasksOf(summaries: SummarisedRun[]): string[] | undefined {
  if (summaries.some(({ run }) => run.erasedLevels > 0)) return undefined;
  return [...new Set(summaries.flatMap(({ rows }) => rows.trialOf ?? []))];
}

/** The light runs in their order of arrival, as they then lie in the same parts, and then each heavy one, smallest first. */
function batchesOf(runs: StoredRun[], isHeavy: Summariser["isHeavy"]): (readonly [keyof Tiers, StoredRun[]])[] {
  const light = runs.filter((run) => !isHeavy(run));
  const heavy = runs.filter(isHeavy).sort((a, b) => a.records - b.records);
  return [
    ...inBatches(light, { records: BATCH_RECORDS }).map((batch) => ["quick", batch] as const),
    ...heavy.map((run): [keyof Tiers, StoredRun[]] => ["heavy", [run]]),
  ];
}
