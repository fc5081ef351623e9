import { type BundleStamp, type FiledEntry, MerkleTree, readStamp, sha256, standingSeals } from "@headwater/audit";
import { groupBy } from "@headwater/model";
import type { Store } from "@headwater/store";
import { BrokenChainError, type SoundPart } from "./chain-check.ts";

/**
 * For each seal among a run's entries, the earliest time stamp that covers it, and the path from the seal to the stamped
 * root. A path holds only hashes, so it tells nothing of other runs.
 * A seal from before an acknowledged break has a stamp only if one was made then, and still fits the log.
 */
export async function stampsOver(store: Store, entries: FiledEntry[], sound: SoundPart): Promise<BundleStamp[]> {
  const byTrace = [...groupBy(entries, ({ subject }) => subject).values()];
  let waiting = byTrace.flatMap((rows) => standingSeals(rows).map(({ row }) => row));
  waiting.sort((a, b) => a.sequence - b.sequence);
  const stamps: BundleStamp[] = [];
  while (waiting.length > 0) {
    const row = await store.hashes.chain.stampOver(waiting[0].sequence, sound.size);
    if (!row) break;
    const stamp = readStamp(row);
    const { from = 0, size = 0 } = stamp?.covers ?? {};
    const passed = waiting.filter(({ sequence }, at) => at === 0 || sequence < size);
    waiting = waiting.slice(passed.length);
    const own = passed.filter(({ sequence }) => sequence >= Math.min(from, sound.start));
    if (own.length === 0) continue;
    const proof = stamp && (await proofOf(store, stamp, own));
    if (proof) stamps.push(proof);
    else if (row.sequence >= sound.start)
      throw new BrokenChainError(`The time stamp in entry ${row.sequence} does not fit the log.`);
  }
  return stamps;
}

async function proofOf(
  store: Store,
  { entry, covers: { from, size, root } }: NonNullable<ReturnType<typeof readStamp>>,
  own: FiledEntry[],
): Promise<BundleStamp | undefined> {
  const hashes = (await store.hashes.chain.links(from, size)).map(({ hash }) => hash);
  if (own.some(({ sequence, statement }) => hashes[sequence - from] !== sha256(statement))) return undefined;
  const tree = new MerkleTree(hashes);
  if (tree.root !== root) return undefined;
  const seals = own.map(({ sequence }) => ({ sequence, path: tree.path(sequence - from) }));
  return { checkpoint: entry.checkpoint, token: entry.token, time: entry.stampedAt, seals };
}
