const QUIET_MS = 250;
const MAX_WAIT_MS = 1500;
const REST_MS = 10_000;

interface Entry {
  /** The time of its oldest change. */
  since: number;
  /** The same, unless it was resting. Then it is when somebody asked. */
  wantedSince: number;
  dueAt: number;
  /** Each of its changes said that more would come. */
  isOpen: boolean;
}

/** Changed runs that wait for analysis. One is due when it has been quiet a while, or has waited long enough. */
export class RunQueue {
  readonly #waiting = new Map<string, Entry>();
  readonly #taken = new Map<string, Entry>();
  /** When each run's rest ends, earliest first. */
  readonly #resting = new Map<string, number>();

  add(runId: string, changedAt: number, isOpen = false): void {
    const entry = this.#waiting.get(runId) ?? { since: changedAt, wantedSince: changedAt, dueAt: 0, isOpen };
    if (!isOpen) this.#rouse(runId, entry, changedAt);
    entry.since = Math.min(entry.since, changedAt);
    entry.wantedSince = Math.min(entry.wantedSince, changedAt);
    entry.dueAt = Math.min(changedAt + QUIET_MS, entry.since + MAX_WAIT_MS);
    this.#waiting.set(runId, entry);
  }

  /** For runs that were just analysed whole. While they stay open, their next changes gather. */
  rest(runIds: string[], now: number): void {
    for (const runId of runIds) {
      this.#resting.delete(runId);
      this.#resting.set(runId, now + REST_MS);
    }
    this.#endRests(now);
  }

  /** Makes the runs that changed up to `time` due at once. */
  hurry(time: number): void {
    for (const [runId, entry] of this.#waiting) {
      if (entry.since > time) continue;
      this.#rouse(runId, entry, time);
      entry.dueAt = 0;
    }
  }

  /** A run is not given out again until it is released, so its summaries are written in order. */
  take(now: number, most: number): string[] {
    this.#endRests(now);
    const due: string[] = [];
    for (const [runId, entry] of this.#waiting) {
      if (due.length === most) break;
      if (entry.dueAt > now || this.#taken.has(runId) || (entry.isOpen && this.#resting.has(runId))) continue;
      this.#waiting.delete(runId);
      this.#taken.set(runId, entry);
      due.push(runId);
    }
    return due;
  }

  /** Since when these runs' analysis has been wanted. */
  takenSince(runIds: string[]): number {
    return Math.min(...runIds.map((id) => this.#taken.get(id)?.wantedSince ?? Infinity));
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
      const entry = this.#taken.get(runId);
      if (entry) this.#waiting.set(runId, { ...entry, dueAt, isOpen: false });
    }
    this.release(runIds);
  }

  /** For each run that is waiting or being analysed. */
  times(which: "since" | "wantedSince"): number[] {
    return [...this.#waiting.values(), ...this.#taken.values()].map((entry) => entry[which]);
  }

  get size(): number {
    return this.#waiting.size + this.#taken.size;
  }

  #rouse(runId: string, entry: Entry, time: number): void {
    if (entry.isOpen && this.#resting.has(runId)) entry.wantedSince = time;
    entry.isOpen = false;
  }

  #endRests(now: number): void {
    for (const [runId, endsAt] of this.#resting) {
      if (endsAt > now) break;
      this.#resting.delete(runId);
      const entry = this.#waiting.get(runId);
      if (entry?.isOpen) entry.wantedSince = now;
    }
  }
}
