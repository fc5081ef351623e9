import { UnavailableError } from "@headwater/collector";
import { WorkerPool } from "./worker-pool.ts";

const MOST_WAITING = 100;

/** One thread for questions. They take turns at it, so only the one whose turn it is has a run's records in memory. */
export class Lane {
  readonly #worker: WorkerPool;
  #last: Promise<unknown> = Promise.resolve();
  /** Questions that are being answered or wait to be. */
  load = 0;

  constructor(
    workerFile: string,
    private readonly onRefusal: () => void,
  ) {
    this.#worker = new WorkerPool(workerFile, 1);
  }

  async inTurn<Result>(act: (worker: WorkerPool) => Promise<Result>): Promise<Result> {
    if (this.load >= MOST_WAITING) {
      this.onRefusal();
      throw new UnavailableError("Too many questions are waiting for an analysis. Ask again shortly.");
    }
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
