import { type BundleStamp, type FiledEntry, MerkleTree, readStamp, sha256, standingSeals } from "@headwater/audit";
import { groupBy } from "@headwater/model";
import type { Store } from "@headwater/store";
import { BrokenChainError } from "./chain-check.ts";

/**
 * For each seal among a run's entries, the earliest time stamp that covers it, and the path from the seal to the stamped
 * root. A path holds only hashes, so it tells nothing of other runs. The log is sound before `end`.
 */
export async function stampsOver(store: Store, entries: FiledEntry[], end: number): Promise<BundleStamp[]> {
  const byTrace = [...groupBy(entries, ({ subject }) => subject).values()];
  let waiting = byTrace.flatMap((rows) => standingSeals(rows).map(({ row }) => row));
  waiting.sort((a, b) => a.sequence - b.sequence);
  const stamps: BundleStamp[] = [];
  while (waiting.length > 0) {
    const row = await store.hashes.chain.stampOver(waiting[0].sequence, end);
    if (!row) break;
    const stamp = readStamp(row);
    const mismatch = new BrokenChainError(`The time stamp in entry ${row.sequence} does not fit the log.`);
    if (!stamp) throw mismatch;
    const { from, size, root } = stamp.covers;
    const hashes = (await store.hashes.chain.links(from, size)).map(({ hash }) => hash);
    const tree = new MerkleTree(hashes);
    const own = waiting.filter(({ sequence }) => sequence < size);
    if (tree.root !== root || own.some(({ sequence, statement }) => hashes[sequence - from] !== sha256(statement)))
      throw mismatch;
    const { checkpoint, token, stampedAt: time } = stamp.entry;
    const seals = own.map(({ sequence }) => ({ sequence, path: tree.path(sequence - from) }));
    stamps.push({ checkpoint, token, time, seals });
    waiting = waiting.slice(own.length);
  }
  return stamps;
}
