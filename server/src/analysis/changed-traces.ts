import type { Store } from "@headwater/store";

const TRACES_AT_ONCE = 500;

export interface Change {
  at: number;
  /** Records came, but no root. So more will come. */
  isOpen: boolean;
}

/** A write names traces. They wait here until the store has said which runs they are in. */
export class ChangedTraces {
  readonly #changes = new Map<string, Change>();
  #lookingUp = new Map<string, Change>();

  add(traceId: string, change: Change): void {
    const { at, isOpen } = this.#changes.get(traceId) ?? change;
    this.#changes.set(traceId, { at: Math.min(at, change.at), isOpen: isOpen && change.isOpen });
  }

  /** Hands on the runs of the oldest. If that fails, they wait on. Says whether those were all. */
  async lookUp(store: Store, handOn: (runs: [runId: string, Change][]) => Promise<void>): Promise<boolean> {
    const changes = this.#lookingUp;
    for (const [traceId, change] of this.#changes) {
      if (changes.size === TRACES_AT_ONCE) break;
      changes.set(traceId, change);
      this.#changes.delete(traceId);
    }
    const isAll = this.#changes.size === 0;
    try {
      const runs = await store.runsTouchedBy([...changes.keys()]);
      await handOn(runs.map(({ runId, traceId }) => [runId, changes.get(traceId) as Change]));
      return isAll;
    } catch (error) {
      for (const [traceId, change] of changes) this.add(traceId, change);
      throw error;
    } finally {
      this.#lookingUp = new Map();
    }
  }

  changeTimes(): number[] {
    return [...this.#changes.values(), ...this.#lookingUp.values()].map(({ at }) => at);
  }

  get size(): number {
    return this.#changes.size;
  }
}
