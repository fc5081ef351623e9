import type { StoredRecord } from "@headwater/store";

const QUIET_MS = 10_000;
const MAX_WAIT_MS = 30_000;
/** These two keep what is taken small enough to be summarised while somebody waits for a list. */
const MOST_TRACES = 500;
const MOST_RECORDS = 100;

/** Traces whose roots have yet to come. More of them will, so their changes gather until somebody looks. */
export class OpenTraces {
  readonly #traces = new Map<string, { since: number; dueAt: number; records: number }>();

  /** Gives the traces that should wait no longer. */
  add(records: StoredRecord[], now: number): string[] {
    const due = new Set<string>();
    for (const record of records) {
      const { since, records } = this.#traces.get(record.trace_id) ?? { since: now, records: 0 };
      const dueAt = Math.min(now + QUIET_MS, since + MAX_WAIT_MS);
      this.#traces.set(record.trace_id, { since, dueAt, records: records + 1 });
      if (isRoot(record) || records + 1 >= MOST_RECORDS) due.add(record.trace_id);
    }
    for (const id of due) this.#traces.delete(id);
    return [...due];
  }

  take(now: number): string[] {
    const due = [...this.#traces].filter(([, { dueAt }]) => dueAt <= now).map(([id]) => id);
    for (const id of due) this.#traces.delete(id);
    return due;
  }

  /** For somebody who looks. Older ones are not due any sooner for that. */
  takeNewest(): string[] {
    const newest = [...this.#traces.keys()].slice(-MOST_TRACES);
    for (const id of newest) this.#traces.delete(id);
    return newest;
  }

  get size(): number {
    return this.#traces.size;
  }
}

/** The traces of which these records hold no root. */
export function openTracesOf(records: StoredRecord[]): Set<string> {
  const open = new Set(records.map((record) => record.trace_id));
  for (const root of records.filter(isRoot)) open.delete(root.trace_id);
  return open;
}

/** Without parsing. Inside a JSON string, the quotes would be escaped. */
const isRoot = ({ structure }: StoredRecord): boolean => structure.includes('"parentSpanId":""');
