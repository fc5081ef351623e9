import { getHeapStatistics } from "node:v8";
import { LimitError } from "@headwater/model";
import type { RawRecords } from "@headwater/store";
import { Piscina } from "piscina";
import type { BundleReply, BundleTask } from "../audit/build-bundle.ts";
import type { AskTask, Outcome, Reply, SummariseTask } from "./tasks.ts";
import { memoryOf } from "./transfer.ts";

const TIME_LIMIT_MINUTES = 5;
const IDLE_MS = 5 * 60_000;

/** Node gives each thread a heap as large as this one's, and ends a thread that outgrows it. */
export const HEAP_BYTES = getHeapStatistics().heap_size_limit;
const TOO_LARGE = `The run is too large for an analysis's ${Math.round(HEAP_BYTES / 2 ** 20)} MiB of memory. Raise Node's --max-old-space-size.`;

export interface ThreadOptions {
  /** When the cores are busy, other work goes first. */
  givesWay?: boolean;
}

/**
 * Threads that start on first use and end when idle. One that dies or runs too long is replaced.
 * A task's records are moved to its thread, and are empty afterwards.
 */
export class WorkerPool {
  readonly #threads: Piscina;
  closed = false;

  constructor(workerFile: string, maxThreads: number, options: ThreadOptions = {}) {
    // A larger young generation would be faster. But one collection of it can pass the heap's limit by more than the
    // 16 MiB that Node allows a thread to end in, and then the whole process aborts.
    this.#threads = new Piscina({
      filename: workerFile,
      minThreads: 0,
      maxThreads,
      workerData: options,
      idleTimeout: IDLE_MS,
    });
    // The task that a dying thread held is rejected, and that is where the error is handled.
    this.#threads.on("error", () => {});
  }

  summarise(task: SummariseTask): Promise<Outcome[]> {
    return this.#run("summarise", task);
  }

  ask(task: AskTask): Promise<Reply> {
    return this.#run("ask", task);
  }

  bundle(task: BundleTask): Promise<BundleReply> {
    return this.#run("bundle", task);
  }

  close(): Promise<void> {
    this.closed = true;
    return this.#threads.destroy();
  }

  async #run<Result>(name: string, task: { records?: RawRecords }): Promise<Result> {
    if (this.closed) throw new Error("The server is shutting down.");
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), TIME_LIMIT_MINUTES * 60_000);
    try {
      return await this.#threads.run(task, { name, signal: limit.signal, transferList: memoryOf(task.records ?? []) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY") throw new LimitError(TOO_LARGE);
      throw limit.signal.aborted ? new Error(`The analysis took over ${TIME_LIMIT_MINUTES} minutes.`) : error;
    } finally {
      clearTimeout(timer);
    }
  }
}
