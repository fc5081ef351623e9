import { setTimeout as sleep } from "node:timers/promises";
import {
  OvertakenError,
  type Stamp,
  type Store,
  type StoredRecord,
  type StoredRun,
  type SummarisedRun,
} from "@headwater/store";
import type { Logger } from "pino";
import { inBatches } from "../in-batches.ts";
import { OpenTraces } from "./open-traces.ts";
import { RunQueue } from "./run-queue.ts";
import type { Summariser } from "./summariser.ts";
import { QUICK_PROCESSES, type Tiers } from "./workers.ts";

/** Small runs share a read and an insert. */
const BATCH_RECORDS = 8000;
const TRACES_PER_PASS = 500;
const RUNS_PER_PASS = 1000;
const POLL_MS = 25;
/** A pass costs some queries and inserts however little it finds, so work is left to gather unless somebody waits. */
const PASS_MS = 400;
const RETRY_MS = 2000;
const RETRY_SLOTS = 4;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Keeps the store's run summaries in step with its records. What a crash makes it forget, `catchUp` finds again. */
export class BackgroundAnalysis {
  /** When each trace changed. A write names traces; which runs those are in is for the store to say. */
  readonly #changedTraces = new Map<string, number>();
  /** The change times of the traces that are being looked up. */
  #lookingUp: number[] = [];
  readonly #open = new OpenTraces();
  readonly #runs = new RunQueue();
  /** A heavy run waits for a process of its own, and so takes no other batch's place. */
  readonly #underWay = { quick: new Set<Promise<void>>(), heavy: new Set<Promise<void>>() };
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #loop: Promise<void> | undefined;
  #nextPassAt = 0;
  #stopped = false;

  constructor(
    private readonly store: Store,
    private readonly summariser: Summariser,
    private readonly log: Logger,
    /** With several analyzers, runs that this one finds go through here, and come back to one as `runsChanged`. */
    private readonly handOver?: (runIds: string[]) => Promise<void>,
  ) {}

  async catchUp(stamp: Stamp): Promise<void> {
    const { traceIds, reviews } = await this.store.findBacklog(stamp);
    for (const { runId, reviewAt } of reviews) this.#reviewAt(runId, reviewAt);
    this.tracesChanged(traceIds);
    await this.#revisit(await this.store.runsWithOldEvidence(), performance.now());
  }

  /** As `tracesChanged`, but a trace that is still open may wait until somebody calls `settle`. */
  recordsCame(records: StoredRecord[]): void {
    this.tracesChanged(this.#open.add(records, performance.now()));
  }

  runsChanged(runIds: string[]): void {
    for (const runId of runIds) this.#runs.add(runId, performance.now());
    this.#wake();
  }

  /** For when the runs that wait will be announced again, here or to another copy. */
  forgetWaiting(): void {
    this.#runs.forgetWaiting();
  }

  waitingRuns(): number {
    return this.#runs.size;
  }

  tracesChanged(traceIds: string[]): void {
    const now = performance.now();
    for (const id of traceIds) if (!this.#changedTraces.has(id)) this.#changedTraces.set(id, now);
    this.#wake();
  }

  /**
   * Waits until the changes of the last `withinMs` are in the summaries, but for no change beyond that age.
   * So a slow run delays callers only briefly, and only while it is new.
   */
  async settle(withinMs: number): Promise<void> {
    if (this.#open.size > 0) this.tracesChanged(this.#open.take(Infinity));
    const asked = performance.now();
    const awaited = (changedAt: number): boolean => changedAt <= asked && changedAt > performance.now() - withinMs;
    while (!this.#stopped && this.#changeTimes().some(awaited)) {
      this.#runs.hurry(asked);
      this.#nextPassAt = 0;
      await sleep(POLL_MS);
    }
  }

  /** The age of the oldest change that the summaries lack. */
  lagMs(): number {
    const now = performance.now();
    return this.#changeTimes().reduce((lag, changedAt) => Math.max(lag, now - changedAt), 0);
  }

  /** Starts nothing new, and resolves when what is under way has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await this.#loop;
    await Promise.all([...this.#underWay.quick, ...this.#underWay.heavy]);
  }

  #changeTimes(): number[] {
    return [...this.#changedTraces.values(), ...this.#lookingUp, ...this.#runs.changeTimes()];
  }

  #wake(): void {
    this.#loop ??= this.#work();
  }

  async #work(): Promise<void> {
    do {
      await sleep(POLL_MS);
      if (performance.now() < this.#nextPassAt) continue;
      this.#nextPassAt = performance.now() + PASS_MS;
      this.tracesChanged(this.#open.take(performance.now()));
      await this.#queueChangedRuns();
      await this.#startDueRuns();
    } while (!this.#stopped && this.#open.size + this.#changedTraces.size + this.#runs.size > 0);
    this.#loop = undefined;
  }

  async #queueChangedRuns(): Promise<void> {
    const changes = new Map<string, number>();
    for (const [traceId, changedAt] of this.#changedTraces) {
      if (changes.size === TRACES_PER_PASS) break;
      changes.set(traceId, changedAt);
      this.#changedTraces.delete(traceId);
    }
    if (this.#changedTraces.size > 0) this.#nextPassAt = 0;
    this.#lookingUp = [...changes.values()];
    try {
      const runs = await this.store.runsTouchedBy([...changes.keys()]);
      if (this.handOver) await this.handOver(runs.map(({ runId }) => runId));
      else for (const { runId, traceId } of runs) this.#runs.add(runId, changes.get(traceId) as number);
    } catch (error) {
      this.#report(error);
      for (const [traceId, changedAt] of changes) this.#changedTraces.set(traceId, changedAt);
      await sleep(RETRY_MS);
    }
    this.#lookingUp = [];
  }

  async #startDueRuns(): Promise<void> {
    const due = this.#runs.take(performance.now(), RUNS_PER_PASS);
    if (due.length === RUNS_PER_PASS) this.#nextPassAt = 0;
    if (due.length === 0) return;
    const covers = this.store.writtenThrough();
    let runs: StoredRun[];
    let generation: bigint;
    try {
      generation = await this.store.nextGeneration();
      runs = await this.store.findRuns(due);
      const existing = new Set(runs.map((run) => run.id));
      const gone = due.filter((id) => !existing.has(id));
      await this.store.retireRuns(gone, generation);
      this.#runs.release(gone);
    } catch (error) {
      return this.#retryLater(due, error);
    }
    for (const [tier, batch] of batchesOf(runs, this.summariser.isHeavy)) {
      const underWay = this.#underWay[tier];
      while (tier === "quick" && underWay.size >= QUICK_PROCESSES) await Promise.race(underWay);
      if (this.#stopped) return;
      const done: Promise<void> = this.#summarise(batch, tier, covers, generation).finally(() => underWay.delete(done));
      underWay.add(done);
    }
  }

  async #summarise(runs: StoredRun[], tier: keyof Tiers, covers: bigint, generation: bigint): Promise<void> {
    const runIds = runs.map((run) => run.id);
    try {
      const summaries = await this.summariser.summarise(runs, tier, covers, generation);
      if (summaries.length > 0) await this.store.saveSummaries(summaries);
      for (const { run, reviewAt } of summaries) this.#reviewAt(run.id, reviewAt);
      await this.#revisit(await this.#withOldEvidence(summaries), this.#runs.takenSince(runIds));
      const done = new Set(summaries.map(({ run }) => run.id));
      this.#runs.release([...done]);
      this.#runs.putBack(
        runIds.filter((id) => !done.has(id)),
        0,
      );
    } catch (error) {
      this.#retryLater(runIds, error);
    }
  }

  async #withOldEvidence(summaries: SummarisedRun[]): Promise<string[]> {
    // An erased run may no longer say which task it was of.
    if (summaries.some(({ run }) => run.erasedLevels > 0)) return this.store.runsWithOldEvidence();
    return this.store.runsWithOldEvidence([...new Set(summaries.flatMap(({ rows }) => rows.trialOf ?? []))]);
  }

  /** They count as changed when their cause did, so that whoever waits for that waits for them too. */
  async #revisit(runIds: string[], changedAt: number): Promise<void> {
    if (runIds.length === 0) return;
    if (this.handOver) return this.handOver(runIds);
    for (const runId of runIds) this.#runs.add(runId, changedAt);
    this.#wake();
  }

  #retryLater(runIds: string[], error: unknown): void {
    if (!(error instanceof OvertakenError)) this.#report(error);
    // They come back in new company, so that one which the store always refuses does not take the rest with it.
    const slot = RETRY_MS / RETRY_SLOTS;
    const first = Math.ceil(performance.now() / slot) + 1;
    for (const id of runIds) this.#runs.putBack([id], (first + Math.floor(Math.random() * RETRY_SLOTS)) * slot);
  }

  #reviewAt(runId: string, time: number | null): void {
    clearTimeout(this.#timers.get(runId));
    this.#timers.delete(runId);
    if (time === null || this.#stopped) return;
    const review = (): void => {
      this.#timers.delete(runId);
      if (this.handOver) this.handOver([runId]).catch(() => this.#reviewAt(runId, Date.now() + RETRY_MS));
      else this.runsChanged([runId]);
    };
    this.#timers.set(runId, setTimeout(review, Math.min(Math.max(0, time - Date.now()), LONGEST_TIMER_MS)));
  }

  #report(error: unknown): void {
    if (!this.#stopped) this.log.error({ err: error }, "Background analysis could not use the store, and will retry.");
  }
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
