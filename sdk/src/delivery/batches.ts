import type { Encoded } from "./encode.ts";
import { Request } from "./request.ts";

const MAX_QUEUED_SIZE = 64 * 2 ** 20;
const MAX_BATCH_SIZE = 1_000_000;

/** What one request carries. */
export interface Batch {
  /** The memory that it takes. One that waits on disk takes none. */
  readonly size: number;
  /** An OTLP request, or undefined if nothing is left to send. From now on the batch takes no more spans. */
  body(): Uint8Array | undefined;
  /** It will not be needed again, by any process. */
  discard?(): void;
}

class MemoryBatch implements Batch {
  size = 0;
  readonly request = new Request();
  encoded: Uint8Array | undefined;

  body(): Uint8Array {
    this.encoded ??= this.request.close();
    return this.encoded;
  }
}

/** The batches that wait to be sent, oldest first. The bound is on their size, as one span may hold megabytes. */
export class Batches {
  readonly waiting = new Set<Batch>();
  private size = 0;
  private latest: MemoryBatch | undefined;

  get oldest(): Batch | undefined {
    return this.waiting.values().next().value;
  }

  /** False if older spans had to make room. Those leave a hole that shows, and the way that a run ended is kept. */
  add(span: Encoded): boolean {
    const { length } = span.text;
    if (length > MAX_QUEUED_SIZE) return false;
    const fits = this.size + length <= MAX_QUEUED_SIZE;
    if (!fits) this.makeRoom(length);
    if (!this.latest || this.latest.encoded || this.latest.request.length + length > MAX_BATCH_SIZE) {
      this.latest = new MemoryBatch();
      this.waiting.add(this.latest);
    }
    const size = this.latest.request.add(span).size;
    this.size += size - this.latest.size;
    this.latest.size = size;
    return fits;
  }

  remove(batch: Batch): void {
    if (this.waiting.delete(batch)) this.size -= batch.size;
    if (batch === this.latest) this.latest = undefined;
  }

  private makeRoom(size: number): void {
    // The oldest stays, as it may be on its way.
    for (const batch of [...this.waiting].slice(1)) {
      if (this.size + size <= MAX_QUEUED_SIZE) return;
      if (batch.size > 0) this.remove(batch);
    }
  }
}
