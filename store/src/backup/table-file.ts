// One table in a backup: its rows as lines of JSON, in gzip. The checksum is of the lines.
import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { damaged, type TableEntry } from "./manifest.ts";

const BATCH_BYTES = 8 * 2 ** 20;
const NEWLINE = 10;

const fileOf = (table: string): string => `${table}.jsonl.gz`;

class Digest {
  rows = 0;
  readonly #hash = createHash("sha256");

  async *count(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
      this.#hash.update(bytes);
      for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) this.rows++;
      yield bytes;
    }
  }

  sha256(): string {
    return this.#hash.digest("hex");
  }
}

export async function writeTable(folder: string, name: string, lines: AsyncIterable<Uint8Array>): Promise<TableEntry> {
  const tally = new Digest();
  const file = createWriteStream(join(folder, fileOf(name)), { flags: "wx", mode: 0o600, flush: true });
  await pipeline(tally.count(lines), createGzip({ level: 1 }), file);
  return { name, rows: tally.rows, sha256: tally.sha256() };
}

/** Whole lines, a few MiB at a time. It throws at the end if they were not those that the manifest lists. */
export async function* readTable(folder: string, { name, rows, sha256 }: TableEntry): AsyncGenerator<Buffer> {
  const tally = new Digest();
  const lines = createGunzip({ chunkSize: 2 ** 18 });
  // A failure reaches the loop below, through `lines`.
  pipeline(createReadStream(join(folder, fileOf(name))), lines).catch(() => {});
  let held: Buffer[] = [];
  let heldBytes = 0;
  try {
    for await (const chunk of tally.count(lines)) {
      heldBytes += chunk.length;
      const end = heldBytes < BATCH_BYTES ? 0 : chunk.lastIndexOf(NEWLINE) + 1;
      if (end > 0) {
        yield Buffer.concat([...held, chunk.subarray(0, end)]);
        [held, heldBytes] = [[], chunk.length - end];
      }
      held.push(chunk.subarray(end));
    }
  } catch (error) {
    throw damaged(folder, `${fileOf(name)} cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  if (tally.rows !== rows || tally.sha256() !== sha256)
    throw damaged(folder, `${fileOf(name)} does not match its checksum`);
  if (heldBytes > 0) yield Buffer.concat(held);
}
