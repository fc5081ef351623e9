import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import type { ReadableSpan } from "@opentelemetry/sdk-trace";

const MAX_QUEUED_SIZE = 64 * 2 ** 20;
const MAX_BATCH_SIZE = 2 * 2 ** 20;
/** Roughly what a span or one of its links takes, apart from its text. */
const OVERHEAD = 500;

interface Batch {
  number: number;
  size: number;
  spans: ReadableSpan[];
  /** Once it is encoded, it takes no more spans. */
  body?: Uint8Array;
}

/** Spans that wait to be sent, in batches. The bound is on their size, as one span may hold megabytes. */
export class Batches {
  private readonly batches: Batch[] = [];
  private size = 0;
  /** The number of the latest batch. They count up from 1. */
  newest = 0;

  get length(): number {
    return this.batches.length;
  }

  holdsAnyUpTo(number: number): boolean {
    return this.batches.length > 0 && this.batches[0].number <= number;
  }

  /** False if older spans had to make room. Those leave a hole that shows, and the way that a run ended is kept. */
  add(span: ReadableSpan): boolean {
    const size = sizeOf(span);
    if (size > MAX_QUEUED_SIZE) return false;
    const fits = this.size + size <= MAX_QUEUED_SIZE;
    // The oldest stays, as it may be on its way.
    while (this.size + size > MAX_QUEUED_SIZE && this.batches.length > 1)
      this.size -= this.batches.splice(1, 1)[0].size;
    let last = this.batches.at(-1);
    if (!last || last.body || last.size + size > MAX_BATCH_SIZE) {
      last = { number: ++this.newest, size: 0, spans: [] };
      this.batches.push(last);
    }
    last.spans.push(span);
    last.size += size;
    this.size += size;
    return fits;
  }

  /** A batch as an OTLP request. The oldest has index 0. */
  body(index: number): Uint8Array {
    const batch = this.batches[index];
    batch.body ??= JsonTraceSerializer.serializeRequest(batch.spans.splice(0)) as Uint8Array;
    return batch.body;
  }

  removeOldest(): void {
    this.size -= this.batches.shift()?.size ?? 0;
  }
}

function sizeOf(span: ReadableSpan): number {
  let size = span.status.message?.length ?? 0;
  for (const { attributes = {} } of [span, ...span.events, ...span.links]) {
    size += OVERHEAD;
    for (const key in attributes) size += key.length + `${attributes[key]}`.length;
  }
  return size;
}
