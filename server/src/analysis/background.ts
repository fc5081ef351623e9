import { setTimeout as sleep } from "node:timers/promises";
import type { Stamp, Store, StoredRecord } from "@headwater/store";
import type { Logger } from "pino";
import { Batches } from "./batches.ts";
import { type Change, ChangedTraces } from "./changed-traces.ts";
import { OpenTraces } from "./open-traces.ts";
import { Reviews } from "./reviews.ts";
import { RunQueue } from "./run-queue.ts";
import type { Summariser } from "./summariser.ts";

const RUNS_PER_PASS = 1000;
const POLL_MS = 25;
/** A pass costs some queries and inserts however little it finds, so work is left to gather unless somebody waits. */
const PASS_MS = 400;
const RETRY_MS = 2000;

/**
 * Keeps the store's run summaries in step with its records. A change goes from open traces to changed traces, to the
 * queue of runs, to a batch. What a crash makes it forget, `catchUp` finds again.
 */
export class BackgroundAnalysis {
  readonly #open = new OpenTraces();
  readonly #traces = new ChangedTraces();
  readonly #queue = new RunQueue();
  readonly #reviews = new Reviews((runId) => this.#found([[runId, { at: performance.now(), isOpen: false }]]));
  readonly #batches: Batches;
  #loop: Promise<void> | undefined;
  #nextPassAt = 0;
  #stopped = false;

  constructor(
    private readonly store: Store,
    summariser: Summariser,
    private readonly log: Logger,
    /** With several analyzers, runs that this one finds go through here, and come back to one as `runChanged`. */
    private readonly handOver?: (runIds: string[]) => Promise<void>,
  ) {
    this.#batches = new Batches({
      store,
      summariser,
      queue: this.#queue,
      reviews: this.#reviews,
      revisit: (runIds, changedAt) => this.#revisit(runIds, changedAt),
      report: (error) => this.#report(error),
    });
  }

  async catchUp(stamp: Stamp): Promise<void> {
    const { traceIds, reviews } = await this.store.findBacklog(stamp);
    for (const { runId, reviewAt } of reviews) this.#reviews.set(runId, reviewAt);
    this.tracesChanged(traceIds);
    await this.#revisit(await this.store.runsWithOldEvidence(), performance.now());
  }

  /** As `tracesChanged`, but a trace that is still open may wait until somebody calls `settle`. */
  recordsCame(records: StoredRecord[]): void {
    this.tracesChanged(this.#open.add(records, performance.now()));
  }

  tracesChanged(traceIds: string[], open?: Set<string>): void {
    const at = performance.now();
    for (const id of traceIds) this.#traces.add(id, { at, isOpen: open?.has(id) ?? false });
    this.#wake();
  }

  runChanged(runId: string, change: Change): void {
    this.#queue.add(runId, change.at, change.isOpen);
    this.#wake();
  }

  /** For when the runs that wait will be announced again, here or to another copy. */
  forgetWaiting(): void {
    this.#queue.forgetWaiting();
  }

  waitingRuns(): number {
    return this.#queue.size;
  }

  /**
   * Waits until the changes of the last `withinMs`, and those that were left to gather, are in the summaries.
   * It waits for no change beyond that age, so a slow run delays callers only briefly, and only while it is new.
   */
  async settle(withinMs: number): Promise<void> {
    if (this.#open.size > 0) this.tracesChanged(this.#open.takeNewest());
    const asked = performance.now();
    const isAwaited = (time: number): boolean => time <= asked && time > performance.now() - withinMs;
    while (!this.#stopped) {
      this.#queue.hurry(asked);
      if (![...this.#traces.changeTimes(), ...this.#queue.times("wantedSince")].some(isAwaited)) return;
      this.#nextPassAt = 0;
      await sleep(POLL_MS);
    }
  }

  /** The age of the oldest change that the summaries lack. */
  lagMs(): number {
    const now = performance.now();
    const times = [...this.#traces.changeTimes(), ...this.#queue.times("since")];
    return times.reduce((lag, changedAt) => Math.max(lag, now - changedAt), 0);
  }

  /** Starts nothing new, and resolves when what is under way has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#reviews.stop();
    await Promise.all([this.#batches.stop(), this.#loop]);
  }

  #wake(): void {
    this.#loop ??= this.#work();
  }

  async #work(): Promise<void> {
    do {
      await sleep(POLL_MS);
      if (performance.now() >= this.#nextPassAt) await this.#pass();
    } while (!this.#stopped && this.#open.size + this.#traces.size + this.#queue.size > 0);
    this.#loop = undefined;
  }

  async #pass(): Promise<void> {
    this.#nextPassAt = performance.now() + PASS_MS;
    this.tracesChanged(this.#open.take(performance.now()));
    const isAll = await this.#traces
      .lookUp(this.store, (runs) => this.#found(runs))
      .catch((error) => {
        this.#report(error);
        return sleep(RETRY_MS, false);
      });
    const due = this.#queue.take(performance.now(), RUNS_PER_PASS);
    if (!isAll || due.length === RUNS_PER_PASS) this.#nextPassAt = 0;
    if (due.length > 0) await this.#batches.start(due);
  }

  /** They count as changed when their cause did, so that whoever waits for that waits for them too. */
  #revisit(runIds: string[], at: number): Promise<void> {
    return this.#found(runIds.map((runId) => [runId, { at, isOpen: false }]));
  }

  async #found(runs: [runId: string, Change][]): Promise<void> {
    if (this.handOver && runs.length > 0) return this.handOver(runs.map(([runId]) => runId));
    for (const [runId, change] of runs) this.runChanged(runId, change);
  }

  #report(error: unknown): void {
    if (!this.#stopped) this.log.error({ err: error }, "Background analysis could not use the store, and will retry.");
  }
}
