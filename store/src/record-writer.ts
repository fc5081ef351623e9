import { type Engine, jsonRows, select } from "./engine.ts";
import type { StoredRecord } from "./stored-record.ts";
import { nowNanos } from "./time.ts";

/** Too much is waiting to be written. Nothing of this write was stored, and it may be tried again. */
export class StoreBusyError extends Error {
  override name = "StoreBusyError";
}

interface Write {
  stamp: bigint;
  keys: Buffer;
  records: Buffer;
  resolve(): void;
  reject(error: unknown): void;
}

interface WriterOptions {
  shared: boolean;
  maxQueuedBytes: number;
}

/** Writes records durably. Those that arrive while an insert is under way share the next one. */
export class RecordWriter {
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

  async write(project: string, records: StoredRecord[]): Promise<void> {
    if (records.length === 0) return;
    // A write that finds room is taken whole, so one larger than the queue still gets through.
    if (this.queuedBytes >= this.options.maxQueuedBytes) throw new StoreBusyError("The store's write queue is full.");
    const stamp = this.#nextStamp();
    const rows = rowsOf(project, records, `${stamp}`);
    this.queuedBytes += rows.records.length;
    await new Promise<void>((resolve, reject) => {
      this.#queue.push({ stamp, ...rows, resolve, reject });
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
      try {
        // Keys go first. A crash in between leaves a key that leads to nothing, never a record that cannot be found.
        await this.engine.insert("trace_keys", Buffer.concat(writes.map((write) => write.keys)));
        await this.engine.insert("records", Buffer.concat(writes.map((write) => write.records)));
        for (const write of writes) write.resolve();
      } catch (error) {
        for (const write of writes) write.reject(error);
      }
      for (const write of writes) this.queuedBytes -= write.records.length;
      this.#lastEnded = writes[writes.length - 1].stamp;
    }
    this.#flushing = undefined;
  }
}

function rowsOf(project: string, records: StoredRecord[], stamp: string): { keys: Buffer; records: Buffer } {
  const keyRows = new Map<string, object>();
  for (const { trace_id, run_key } of records) {
    for (const key of [trace_id, run_key]) keyRows.set(trace_id + key, { project, key, trace_id, written_at: stamp });
  }
  return {
    keys: jsonRows([...keyRows.values()]),
    records: jsonRows(records.map((record) => ({ project, received_at: stamp, ...record }))),
  };
}
