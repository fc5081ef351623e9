import type { Signed } from "@headwater/model";
import { sha256 } from "./hash.ts";
import { openSigned } from "./signing.ts";
import { Entry, type KeyEntry } from "./statements.ts";

/** Of a log's key entries, in order, those that the key then in office signed. The last names today's key. */
export function keyChain<Row extends Signed>(rows: Row[]): { row: Row; entry: KeyEntry }[] {
  const chain: { row: Row; entry: KeyEntry }[] = [];
  for (const row of rows) {
    const entry = openSigned(Entry, row);
    if (entry?.type !== "headwater.key/1") continue;
    const last = chain.at(-1)?.entry;
    if (entry.key === (last ?? entry).next && entry.sequence > (last?.sequence ?? -1)) chain.push({ row, entry });
  }
  return chain;
}

/**
 * The place in the chain of a handover that the new key did not accept, or -1. Anyone can sign a handover to the true
 * key, and so pose as the one before it.
 */
export function unacceptedHandover(chain: { row: Signed; entry: KeyEntry }[]): number {
  return chain.findIndex(
    ({ row, entry }, at) => entry.next !== entry.key && chain[at + 1]?.entry.previous !== sha256(row.statement),
  );
}
