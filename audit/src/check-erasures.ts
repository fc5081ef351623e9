// Finding text in the store that the log says is gone.
import type { AuditProblem } from "@headwater/model";
import { type FiledEntry, type HashedRecord, recordName, standingEntries } from "./check-trace.ts";
import { ERASED } from "./hash.ts";
import { readStatement } from "./signing.ts";
import { Entry } from "./statements.ts";

const HOUR_MS = 3_600_000;
/** Nothing signed says that a deletion is still under way, so that is believed only for so long after its entry. */
const UNDER_WAY_MS = 2 * HOUR_MS;
export const SHORTEST_RETENTION_MS = 24 * HOUR_MS;

const isRecent = ({ time }: Entry, now: Date): boolean => now.getTime() - Date.parse(time) < UNDER_WAY_MS;

export function isRecentErasure({ statement }: FiledEntry, now: Date): boolean {
  const entry = readStatement(Entry, statement);
  return entry?.type === "headwater.erasure/1" && isRecent(entry, now);
}

function lastExpiry(rows: FiledEntry[]): Entry | undefined {
  return rows.map((row) => readStatement(Entry, row.statement)).findLast((one) => one?.type === "headwater.expiry/1");
}

/** Tells a row that the trace's last expiry took from a record that was sent again afterwards. */
export function hasExpired(rows: FiledEntry[]): (record: HashedRecord) => boolean {
  const expiry = lastExpiry(rows);
  const before = expiry ? Date.parse(expiry.time) - SHORTEST_RETENTION_MS : 0;
  return ({ receivedMs, erased }) => receivedMs < before && erased < ERASED.everything;
}

interface StoreState {
  /** The digests of erased records beside which a copy with more text lies. */
  shadowed: Set<string>;
  /** By the store's own word, it has rows left to remove. */
  isDeleting: boolean;
  now: Date;
}

export function checkErasures(
  rows: FiledEntry[],
  records: HashedRecord[],
  { shadowed, isDeleting, now }: StoreState,
): AuditProblem[] {
  const standing = standingEntries(rows);
  const erasures = new Map<string, { erased: number; sequence: number }>();
  const pending = new Set<string>();
  for (const { entry } of standing) {
    if (entry?.type !== "headwater.erasure/1") continue;
    for (const hash of entry.hashes) {
      if (isDeleting && isRecent(entry, now)) pending.add(hash);
      if (entry.erased > (erasures.get(hash)?.erased ?? 0)) erasures.set(hash, entry);
    }
  }
  const expiry = lastExpiry(rows);
  const isExpired = hasExpired(rows);
  // The lists of expired seals are emptied once their records are gone.
  const listing = expiry && isRecent(expiry, now) ? rows : standing.map(({ row }) => row);
  const listed = new Set(listing.flatMap(({ digests }) => digests));

  return records.flatMap((record): AuditProblem | [] => {
    const { traceId, spanId, digest, hash, erased, authentic } = record;
    const problem = (fault: string, sequence?: number): AuditProblem => {
      const message = `${recordName(traceId, spanId)} ${fault}`;
      return { kind: "restored-record", traceId, spanId, sequence, message };
    };
    const erasure = erasures.get(hash);
    if (erasure && erased < erasure.erased) {
      const { sequence } = erasure;
      return problem(
        `holds what entry ${sequence} says was erased. It was put back, or that was cut short. Erase it again.`,
        sequence,
      );
    }
    if (authentic && shadowed.has(digest) && !pending.has(hash))
      return problem("was erased, but its old row lies beside it. Erase it again.", erasure?.sequence);
    if (expiry && authentic && isExpired(record) && !listed.has(digest))
      return problem(
        `is there, though entry ${expiry.sequence} says that it expired. Erase all of it, or let retention take it again.`,
        expiry.sequence,
      );
    return [];
  });
}
