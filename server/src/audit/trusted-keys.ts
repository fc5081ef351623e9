import { keyChain, SUBJECTS, unacceptedHandover } from "@headwater/audit";
import type { Store } from "@headwater/store";

/** The log's key entries, or none if a handover lacks the new key's acceptance. */
export async function trustedKeys(store: Store): Promise<ReturnType<typeof keyChain>> {
  const chain = keyChain(await store.seals.filedUnder([SUBJECTS.keys]));
  return unacceptedHandover(chain) < 0 ? chain : [];
}
