const QUIET_MS = 250;
const MAX_WAIT_MS = 1500;

/** Changed runs that wait for analysis. One is due when it has been quiet a while, or has waited long enough. */
export class RunQueue {
  readonly #waiting = new Map<string, { since: number; dueAt: number }>();
  /** For each run being analysed, the time of the oldest change that it is being analysed for. */
  readonly #taken = new Map<string, number>();

  add(runId: string, changedAt: number): void {
    const since = Math.min(this.#waiting.get(runId)?.since ?? changedAt, changedAt);
    this.#waiting.set(runId, { since, dueAt: Math.min(changedAt + QUIET_MS, since + MAX_WAIT_MS) });
  }

  /** Makes the runs that changed up to `time` due at once. */
  hurry(time: number): void {
    for (const entry of this.#waiting.values()) if (entry.since <= time) entry.dueAt = 0;
  }

  /** A run is not given out again until it is released, so its summaries are written in order. */
  take(now: number, most: number): string[] {
    const due: string[] = [];
    for (const [runId, { since, dueAt }] of this.#waiting) {
      if (due.length === most) break;
      if (dueAt > now || this.#taken.has(runId)) continue;
      this.#waiting.delete(runId);
      this.#taken.set(runId, since);
      due.push(runId);
    }
    return due;
  }

  /** When the oldest of the changes came that these runs are being analysed for. */
  takenSince(runIds: string[]): number {
    return Math.min(...runIds.map((id) => this.#taken.get(id) ?? Infinity));
  }

  forgetWaiting(): void {
    this.#waiting.clear();
  }

  release(runIds: string[]): void {
    for (const runId of runIds) this.#taken.delete(runId);
  }

  /** Releases runs whose analysis has to be tried again. Their changes keep their age. */
  putBack(runIds: string[], dueAt: number): void {
    for (const runId of runIds) {
      const since = this.#taken.get(runId);
      if (since !== undefined) this.#waiting.set(runId, { since, dueAt });
    }
    this.release(runIds);
  }

  /** When each run that is waiting or being analysed first changed. */
  *changeTimes(): Generator<number> {
    for (const { since } of this.#waiting.values()) yield since;
    yield* this.#taken.values();
  }

  get size(): number {
    return this.#waiting.size + this.#taken.size;
  }
}
