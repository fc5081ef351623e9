import { keyChain, SUBJECTS, sha256 } from "@headwater/audit";
import type { Store } from "@headwater/store";

/**
 * The log's key entries, or none if a handover lacks the new key's acceptance. Anyone can sign a handover to the true
 * key, and so pose as the one before it.
 */
export async function trustedKeys(store: Store): Promise<ReturnType<typeof keyChain>> {
  const chain = keyChain(await store.seals.filedUnder([SUBJECTS.keys]));
  const isAccepted = chain.every(
    ({ row, entry }, at) => entry.next === entry.key || chain[at + 1]?.entry.previous === sha256(row.statement),
  );
  return isAccepted ? chain : [];
}
