import { type HashedRecord, rootOf } from "@headwater/audit";
import { append } from "@headwater/model";
import type { Store } from "@headwater/store";
import type { Addition, SealLog } from "./seal-log.ts";

const TRACES_AT_ONCE = 500;

/** Seals what the traces have gained. Records that lack the ingest path's MAC are left out, and given back. */
export async function sealTraces(store: Store, log: SealLog, traceIds: string[]): Promise<HashedRecord[]> {
  const refused = new Map<string, HashedRecord>();

  /** For the first page that has something to seal. */
  async function nextSeals(some: string[]): Promise<{ additions: Addition[]; more: boolean }> {
    for await (const { records, more } of store.hashes.of(some, "unsealed")) {
      const byTrace = new Map<string, HashedRecord[]>();
      for (const record of records) {
        const { traceId, spanId, digest, authentic } = record;
        if (authentic) append(byTrace, traceId, record);
        else refused.set(traceId + spanId + digest, record);
      }
      if (byTrace.size === 0) continue;
      const earlier = await store.seals.countsUnder([...byTrace.keys()]);
      const additions = [...byTrace].map(([trace, own]): Addition => {
        const part = (earlier.get(trace) ?? 0) + 1;
        return {
          draft: { type: "headwater.seal/1", trace, part, records: own.length, root: rootOf(own) },
          records: own,
        };
      });
      return { additions, more };
    }
    return { additions: [], more: false };
  }

  for (let from = 0; from < traceIds.length; from += TRACES_AT_ONCE) {
    for (let more = true; more; ) {
      await log.append(async () => {
        const next = await nextSeals(traceIds.slice(from, from + TRACES_AT_ONCE));
        more = next.more;
        return next.additions;
      });
    }
  }
  return [...refused.values()];
}
