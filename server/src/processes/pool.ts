import { LRUCache } from "lru-cache";
import { CappedProcess, type Exports, type ProcessOptions } from "./capped-process.ts";

/**
 * Processes that are lent for one turn at a time, so only the work whose turn it is has its input in memory.
 * Turns with the same key follow each other, and prefer the process that had the key last. So a slow key takes only one.
 */
export class Pool<Module extends Exports> {
  readonly #processes: CappedProcess<Module>[];
  readonly #keyInTurn = new Map<CappedProcess<Module>, string>();
  readonly #lastOfKey = new LRUCache<string, CappedProcess<Module>>({ max: 256 });
  readonly #waiting = new Set<{ key: string; isPatient: boolean; begin(process: CappedProcess<Module>): void }>();

  /** For `patienceMs`, a turn waits for its key's process though another is free. */
  constructor(
    size: number,
    options: ProcessOptions,
    private readonly patienceMs = 0,
  ) {
    this.#processes = Array.from({ length: size }, () => new CappedProcess(options));
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  get closed(): boolean {
    return this.#processes[0].closed;
  }

  /** Whether the process that had the key last is still running, and has no other work. */
  isReadyFor(key: string): boolean {
    const process = this.#lastOfKey.get(key);
    return process?.isRunning === true && (this.#keyInTurn.get(process) ?? key) === key;
  }

  async inTurn<Result>(key: string, act: (process: CappedProcess<Module>) => Promise<Result>): Promise<Result> {
    const process = await new Promise<CappedProcess<Module>>((begin) => {
      const turn = { key, begin, isPatient: this.patienceMs > 0 && this.#lastOfKey.has(key) };
      this.#waiting.add(turn);
      this.#lend();
      const giveUp = (): void => {
        turn.isPatient = false;
        this.#lend();
      };
      if (turn.isPatient && this.#waiting.has(turn)) setTimeout(giveUp, this.patienceMs);
    });
    try {
      if (this.closed) throw new Error("The server is shutting down.");
      return await act(process);
    } finally {
      this.#keyInTurn.delete(process);
      this.#lend();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#processes.map((process) => process.close()));
  }

  #lend(): void {
    for (const turn of [...this.#waiting].sort((a, b) => Number(b.isPatient) - Number(a.isPatient))) {
      const free = this.#processes.filter((process) => !this.#keyInTurn.has(process));
      if (free.length === 0) return;
      if ([...this.#keyInTurn.values()].includes(turn.key)) continue;
      const own = free.find((one) => one === this.#lastOfKey.get(turn.key));
      if (!own && turn.isPatient) continue;
      const process = own ?? free[0];
      this.#keyInTurn.set(process, turn.key);
      this.#lastOfKey.set(turn.key, process);
      this.#waiting.delete(turn);
      turn.begin(process);
    }
  }
}
