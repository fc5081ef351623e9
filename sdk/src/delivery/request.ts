import type { Encoded } from "./encode.ts";

const OPENING = '{"resourceSpans":[';
const FIRST_CAPACITY = 4096;

/** An OTLP request that grows by a span at a time. It is bytes from the start, which the garbage collector ignores. */
export class Request {
  private bytes = Buffer.allocUnsafe(FIRST_CAPACITY);
  private head: string | undefined;
  length = 0;

  /** The memory that it takes, with its room to grow. */
  get size(): number {
    return this.bytes.length;
  }

  add({ head, text }: Encoded): this {
    this.write(head === this.head ? `,${text}` : `${this.head ? "]}]}," : OPENING}${head}${text}`);
    this.head = head;
    return this;
  }

  /** Gives it as one line. It must hold a span, and takes no more. */
  close(): Buffer {
    this.write("]}]}]}\n");
    return this.bytes.subarray(0, this.length);
  }

  private write(text: string): void {
    // Counting the bytes would read the text twice, so that is done only where the most that it can take does not fit.
    const needed = this.length + text.length * 3 <= this.bytes.length ? 0 : this.length + Buffer.byteLength(text);
    if (needed > this.bytes.length) {
      const grown = Buffer.allocUnsafe(Math.max(needed + FIRST_CAPACITY, this.bytes.length * 2));
      this.bytes.copy(grown, 0, 0, this.length);
      this.bytes = grown;
    }
    this.length += this.bytes.write(text, this.length);
  }
}
