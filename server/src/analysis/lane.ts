import { type ThreadOptions, WorkerPool } from "./worker-pool.ts";

/** One thread. Tasks take turns at it, so only the one whose turn it is has a run's records in memory. */
export class Lane {
  readonly #worker: WorkerPool;
  #last: Promise<unknown> = Promise.resolve();
  /** Tasks that are under way or wait their turn. */
  load = 0;

  constructor(workerFile: string, options?: ThreadOptions) {
    this.#worker = new WorkerPool(workerFile, 1, options);
  }

  async inTurn<Result>(act: (worker: WorkerPool) => Promise<Result>): Promise<Result> {
    this.load++;
    const done = this.#last.then(() => act(this.#worker)).finally(() => this.load--);
    // Not `done` itself, which would keep the last answer in memory.
    this.#last = done.then(nothing, nothing);
    return done;
  }

  close(): Promise<void> {
    return this.#worker.close();
  }
}

function nothing(): void {}
