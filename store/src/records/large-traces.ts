// Compression stores a repeated message once for each block that it is in. A small trace fits in one ordinary block.
// A large one goes to the column `bulk`, whose blocks are 64 times that size, and which no small trace pays to unpack.
// Copies meet only once their inserts are merged into one part, and never across traces.
import type { StoredRecord } from "./stored-record.ts";

const LARGE_CHARACTERS = 2 ** 18;
const TRACES_KEPT = 50_000;

/** How much content each recent trace has brought. To forget a trace costs only some room on the disk. */
export class LargeTraces {
  #recent = new Map<string, number>();
  #older = new Map<string, number>();

  /** Those of the records' traces that are large, with these records. */
  after(project: string, records: StoredRecord[]): Set<string> {
    if (this.#recent.size > TRACES_KEPT) [this.#older, this.#recent] = [this.#recent, new Map()];
    const large = new Set<string>();
    for (const { trace_id, content } of records) {
      const key = trace_id + project;
      const characters = (this.#recent.get(key) ?? this.#older.get(key) ?? 0) + content.length;
      this.#recent.set(key, characters);
      if (characters > LARGE_CHARACTERS) large.add(trace_id);
    }
    return large;
  }
}
