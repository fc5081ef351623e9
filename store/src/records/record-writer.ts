import { LimitError } from "@headwater/model";
import { type Engine, select } from "../engine/engine.ts";
import { nowNanos } from "../engine/time.ts";
import type { Fence } from "../erasure/fence.ts";
import { erasedDigests } from "../erasure/tombstones.ts";
import { LargeTraces } from "./large-traces.ts";
import { insertRecordRows, type RecordRows, recordRows, type WrittenRecord } from "./record-rows.ts";

/** Too much is waiting to be written. Nothing of this write was stored, and it may be tried again. */
export class StoreBusyError extends Error {
  override name = "StoreBusyError";
}

interface Write extends RecordRows {
  stamp: bigint;
  project: string;
  given: WrittenRecord[];
  large: Set<string>;
  hasErased?: boolean;
  resolve(hasErased: boolean): void;
  reject(error: unknown): void;
}

interface WriterOptions {
  fence: Fence;
  shared: boolean;
  maxQueuedBytes: number;
}

/** Writes records durably. Those that arrive while an insert is under way share the next one. */
export class RecordWriter {
  readonly #largeTraces = new LargeTraces();
  #queue: Write[] = [];
  #flushing: Promise<void> | undefined;
  #lastStamp: bigint;
  #lastEnded: bigint;
  /** Bytes accepted and not yet on disk. */
  queuedBytes = 0;

  private constructor(
    private readonly engine: Engine,
    private readonly options: WriterOptions,
    lastStamp: bigint,
  ) {
    this.#lastStamp = lastStamp;
    this.#lastEnded = lastStamp;
  }

  static async open(engine: Engine, options: WriterOptions): Promise<RecordWriter> {
    if (options.shared) return new RecordWriter(engine, options, 0n);
    const [{ stamp }] = await select<{ stamp: string }>(engine, "SELECT max(written_at) AS stamp FROM trace_keys");
    return new RecordWriter(engine, options, BigInt(stamp));
  }

  /** True if some were left out, as they have been erased. */
  async write(project: string, records: WrittenRecord[]): Promise<boolean> {
    if (records.length === 0) return false;
    // A write that finds room is taken whole, so one larger than the queue still gets through.
    if (this.queuedBytes >= this.options.maxQueuedBytes) throw new StoreBusyError("The store's write queue is full.");
    const stamp = this.#nextStamp();
    const large = this.#largeTraces.after(project, records);
    const rows = recordRows(project, records, `${stamp}`, large);
    this.queuedBytes += rows.bytes;
    return new Promise((resolve, reject) => {
      this.#queue.push({ stamp, project, given: records, large, ...rows, resolve, reject });
      this.#flushing ??= this.#flush();
    });
  }

  /**
   * Every write with a stamp up to this one has ended, well or badly. Of other processes' writes that cannot be known,
   * and the time stands in: those that are under way are announced to the analyzers when they end.
   */
  writtenThrough(): bigint {
    return this.options.shared ? nowNanos() : this.#lastEnded;
  }

  async drain(): Promise<void> {
    await this.#flushing;
  }

  /** The time, except that it always grows: stamps order writes, even if the clock is set back. */
  #nextStamp(): bigint {
    const now = nowNanos();
    this.#lastStamp = now > this.#lastStamp ? now : this.#lastStamp + 1n;
    return this.#lastStamp;
  }

  async #flush(): Promise<void> {
    while (this.#queue.length > 0) {
      const writes = this.#queue.splice(0);
      await this.#insert(writes);
      for (const write of writes) this.queuedBytes -= write.bytes;
      this.#lastEnded = writes[writes.length - 1].stamp;
    }
    this.#flushing = undefined;
  }

  async #insert(writes: Write[]): Promise<void> {
    try {
      await this.options.fence.pass(async (erasing) =>
        insertRecordRows(this.engine, await this.#withoutErased(writes, erasing)),
      );
      for (const write of writes) write.resolve(write.hasErased === true);
    } catch (error) {
      // Only the sender of a record that is too large is to be told so, since it will drop what it sent.
      if (error instanceof LimitError && writes.length > 1) for (const write of writes) await this.#insert([write]);
      else for (const write of writes) write.reject(error);
    }
  }

  /** A record that is sent again after its erasure would be hidden, but its text would be back on the disk. */
  async #withoutErased(writes: Write[], erasing: ReadonlySet<string>): Promise<RecordRows[]> {
    const erased = new Map<string, Set<string>>();
    for (const project of new Set(writes.map((write) => write.project))) {
      if (!erasing.has(project)) continue;
      const records = writes.flatMap((write) => (write.project === project ? write.given : []));
      erased.set(project, await erasedDigests({ engine: this.engine, project }, records));
    }
    return writes.map((write) => {
      const digests = erased.get(write.project);
      if (!digests?.size) return write;
      const kept = write.given.filter(({ digest, content }) => content === "" || !digests.has(digest));
      write.hasErased = kept.length < write.given.length;
      return recordRows(write.project, kept, `${write.stamp}`, write.large);
    });
  }
}
