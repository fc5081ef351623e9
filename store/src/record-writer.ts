import { isAnnotation, runKeyOf, type TraceRecord } from "@headwater/model";
import type { Digester } from "./digest.ts";
import { jsonRows, type Scope, select } from "./engine.ts";
import { splitRecord } from "./record-columns.ts";
import { nowNanos, timeColumn } from "./time.ts";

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

/** Writes records durably. Those that arrive while an insert is under way share the next one. */
export class RecordWriter {
  #queue: Write[] = [];
  #flushing: Promise<void> | undefined;
  #lastStamp: bigint;
  /** Bytes accepted and not yet on disk. */
  queuedBytes = 0;

  private constructor(
    private readonly scope: Scope,
    private readonly digest: Digester,
    private readonly maxQueuedBytes: number,
    /** Every write with a stamp up to this one has ended, well or badly. */
    public writtenThrough: bigint,
  ) {
    this.#lastStamp = writtenThrough;
  }

  static async open(scope: Scope, digest: Digester, maxQueuedBytes: number): Promise<RecordWriter> {
    const sql = "SELECT max(written_at) AS stamp FROM trace_keys WHERE project = {project:String}";
    const [{ stamp }] = await select<{ stamp: string }>(scope.engine, sql, { project: scope.project });
    return new RecordWriter(scope, digest, maxQueuedBytes, BigInt(stamp));
  }

  async write(records: TraceRecord[]): Promise<void> {
    if (records.length === 0) return;
    // A write that finds room is taken whole, so one larger than the queue still gets through.
    if (this.queuedBytes >= this.maxQueuedBytes) throw new StoreBusyError("The store's write queue is full.");
    const stamp = this.#nextStamp();
    const rows = this.#rows(records, `${stamp}`);
    this.queuedBytes += rows.records.length;
    await new Promise<void>((resolve, reject) => {
      this.#queue.push({ stamp, ...rows, resolve, reject });
      this.#flushing ??= this.#flush();
    });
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

  #rows(records: TraceRecord[], stamp: string): { keys: Buffer; records: Buffer } {
    const { project } = this.scope;
    const keyRows = new Map<string, object>();
    const recordRows = records.map((record) => {
      const { traceId } = record;
      const runKey = runKeyOf(record);
      const runId = runKey.id.toWellFormed();
      for (const key of [traceId, runId]) {
        keyRows.set(traceId + key, { project, key, trace_id: traceId, written_at: stamp });
      }
      return {
        project,
        trace_id: traceId,
        span_id: record.spanId,
        digest: this.digest(record),
        received_at: stamp,
        start: timeColumn(record.start),
        run_key: runId,
        run_key_rank: runKey.rank,
        annotation: isAnnotation(record),
        ...splitRecord(record),
      };
    });
    return { keys: jsonRows([...keyRows.values()]), records: jsonRows(recordRows) };
  }

  async #flush(): Promise<void> {
    const { engine } = this.scope;
    while (this.#queue.length > 0) {
      const writes = this.#queue.splice(0);
      try {
        // Keys go first. A crash in between leaves a key that leads to nothing, never a record that cannot be found.
        await engine.insert("trace_keys", Buffer.concat(writes.map((write) => write.keys)));
        await engine.insert("records", Buffer.concat(writes.map((write) => write.records)));
        for (const write of writes) write.resolve();
      } catch (error) {
        for (const write of writes) write.reject(error);
      }
      for (const write of writes) this.queuedBytes -= write.records.length;
      this.writtenThrough = writes[writes.length - 1].stamp;
    }
    this.#flushing = undefined;
  }
}
