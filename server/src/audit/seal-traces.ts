import { type HashedRecord, hasExpired, isStandIn, rootOf, SHORTEST_RETENTION_MS } from "@headwater/audit";
import { groupBy } from "@headwater/model";
import { type Store, TooLargeError } from "@headwater/store";
import type { Addition, SealLog } from "./seal-log.ts";

const TRACES_AT_ONCE = 500;

/**
 * Seals what the traces have gained. Records that lack the ingest path's MAC are left out, and given back. Rows that the
 * log says have expired are left out too, unless retention has `spared` them.
 */
export async function sealTraces(
  store: Store,
  log: SealLog,
  traceIds: string[],
  { spared = false } = {},
): Promise<HashedRecord[]> {
  const refused = new Map<string, HashedRecord>();
  /** An insert into the log cannot go in parts, so if a proxy refuses one, fewer records are sealed at a time. */
  let most = Number.POSITIVE_INFINITY;

  /** For the first page that has something to seal. */
  async function nextSeals(some: string[]): Promise<{ additions: Addition[]; more: boolean }> {
    for await (const { records, more } of store.hashes.of(some, "unsealed")) {
      for (const record of records.filter(({ authentic }) => !authentic))
        refused.set(record.traceId + record.spanId + record.digest, record);
      const authentic = records.filter((record) => record.authentic);
      const all = spared ? authentic : await withoutExpired(store, authentic);
      const due = all.slice(0, most);
      if (due.length === 0) continue;
      const parts = await store.seals.countsUnder([...new Set(due.map(({ traceId }) => traceId))]);
      const additions = [...groupBy(due, (record) => record.traceId + isStandIn(record)).values()].map(
        (own): Addition => {
          const trace = own[0].traceId;
          const part = (parts.get(trace) ?? 0) + 1;
          parts.set(trace, part);
          const seal = { type: "headwater.seal/1", trace, part, records: own.length, root: rootOf(own) } as const;
          return { draft: isStandIn(own[0]) ? { ...seal, standIns: true } : seal, records: own };
        },
      );
      return { additions, more: more || due.length < all.length };
    }
    return { additions: [], more: false };
  }

  for (let from = 0; from < traceIds.length; from += TRACES_AT_ONCE) {
    for (let more = true; more; ) {
      let count = 0;
      try {
        await log.append(async () => {
          const next = await nextSeals(traceIds.slice(from, from + TRACES_AT_ONCE));
          more = next.more;
          count = next.additions.flatMap(({ records = [] }) => records).length;
          return next.additions;
        });
      } catch (error) {
        if (!(error instanceof TooLargeError) || count < 2) throw error;
        [most, more] = [count >> 1, true];
      }
    }
  }
  return [...refused.values()];
}

async function withoutExpired(store: Store, records: HashedRecord[]): Promise<HashedRecord[]> {
  const old = records.filter(({ receivedMs }) => receivedMs < Date.now() - SHORTEST_RETENTION_MS);
  const entries = await store.seals.filedUnder([...new Set(old.map(({ traceId }) => traceId))]);
  const tests = new Map([...groupBy(entries, ({ subject }) => subject)].map(([id, rows]) => [id, hasExpired(rows)]));
  return records.filter((record) => !tests.get(record.traceId)?.(record));
}
