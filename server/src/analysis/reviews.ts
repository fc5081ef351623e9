const LONGEST_TIMER_MS = 2 ** 31 - 1;
const RETRY_MS = 2000;

/** Runs whose summaries will be out of date at some time, even with no new record. */
export class Reviews {
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #stopped = false;

  constructor(private readonly review: (runId: string) => Promise<void>) {}

  /** In place of any earlier time. */
  set(runId: string, time: number | null): void {
    clearTimeout(this.#timers.get(runId));
    this.#timers.delete(runId);
    if (time === null || this.#stopped) return;
    const review = (): void => {
      this.#timers.delete(runId);
      this.review(runId).catch(() => this.set(runId, Date.now() + RETRY_MS));
    };
    this.#timers.set(runId, setTimeout(review, Math.min(Math.max(0, time - Date.now()), LONGEST_TIMER_MS)));
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }
}
