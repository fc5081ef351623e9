import { type AuditProblem, type LogRow, plural } from "@headwater/model";
import { isStandIn, leafOf } from "./hash.ts";
import { merkleRoot } from "./merkle.ts";
import { readStatement } from "./signing.ts";
import { Entry, type SealEntry } from "./statements.ts";

/** A stored record, with its hash worked out again from its text. */
export interface HashedRecord {
  traceId: string;
  spanId: string;
  digest: string;
  hash: string;
  erased: number;
  /** Nothing vouches for it. */
  receivedMs: number;
  /** It carries the ingest path's MAC. */
  authentic: boolean;
}

/** A row of the log. For a seal, it lists the records, in the order of the tree's leaves. */
export interface FiledEntry extends LogRow {
  spanIds: string[];
  digests: string[];
}

export interface TraceCheck {
  sealed: number;
  unsealed: number;
  erased: number;
  problems: AuditProblem[];
}

/** A trace's entries since it last expired. Signatures are not looked at. */
export function standingEntries(rows: FiledEntry[]): { row: FiledEntry; entry?: Entry }[] {
  const entries = rows.map((row) => ({ row, entry: readStatement(Entry, row.statement) }));
  return entries.slice(entries.findLastIndex(({ entry }) => entry?.type === "headwater.expiry/1") + 1);
}

/** The seals of a trace whose records should be there. */
export function standingSeals(rows: FiledEntry[]): { row: FiledEntry; seal: SealEntry }[] {
  return standingEntries(rows).flatMap(({ row, entry }) =>
    entry?.type === "headwater.seal/1" ? { row, seal: entry } : [],
  );
}

export const recordName = (traceId: string, spanId: string): string =>
  `${spanId ? `A record of span ${spanId}` : "A log record"} in trace ${traceId}`;

export function rootOf(records: HashedRecord[]): string {
  return merkleRoot(records.map(({ traceId, spanId, hash }) => leafOf(traceId, spanId, hash)));
}

/** Compares a trace's records with its seals. That the seals themselves are sound is for `LogCheck` to say. */
export function checkTrace(traceId: string, rows: FiledEntry[], records: HashedRecord[]): TraceCheck {
  const problems: AuditProblem[] = [];
  const held = new Map(records.map((record) => [record.spanId + record.digest, record]));
  const listed = new Set<HashedRecord>();
  const named = (spanId: string): string => recordName(traceId, spanId);

  for (const { row, seal } of standingSeals(rows)) {
    const { sequence } = row;
    const earlier = problems.length;
    const leaves = row.spanIds.flatMap((spanId, at) => {
      const record = held.get(spanId + row.digests[at]);
      if (record) listed.add(record);
      if (record?.authentic) return record;
      const [kind, fate] = record ? (["changed-record", "changed"] as const) : (["removed-record", "removed"] as const);
      problems.push({
        kind,
        traceId,
        spanId,
        sequence,
        message: `${named(spanId)} was ${fate} after seal ${sequence}.`,
      });
      return [];
    });
    const unlisted = seal.records - row.spanIds.length;
    if (unlisted > 0) {
      const message = `Seal ${sequence} of trace ${traceId} covers ${plural(unlisted, "record")} that its list no longer names.`;
      problems.push({ kind: "removed-record", traceId, sequence, message });
    } else if (row.digests.length > seal.records) {
      // The sealer passes over whatever a list names.
      const message = `The list of seal ${sequence} of trace ${traceId} names more records than the seal covers.`;
      problems.push({ kind: "bad-seal", traceId, sequence, message });
    } else if (problems.length === earlier && rootOf(leaves) !== seal.root) {
      const message =
        `The records under seal ${sequence} of trace ${traceId} do not give its root, though each has a valid MAC. ` +
        "The seal or its list was changed, or someone who holds the secret changed a record. " +
        "Behind Kafka, a late writer may also have stored another copy of one.";
      problems.push({ kind: "changed-record", traceId, sequence, message });
    }
  }

  const unsealed = records.filter((record) => !listed.has(record));
  for (const { spanId } of unsealed.filter((record) => !record.authentic)) {
    const message = `${named(spanId)} lacks the ingest path's MAC: it was slipped in, or changed before it was sealed.`;
    problems.push({ kind: "slipped-in-record", traceId, spanId, message });
  }
  return {
    sealed: listed.size,
    unsealed: unsealed.filter((record) => record.authentic).length,
    erased: records.filter((record) => record.authentic && record.erased > 0 && !isStandIn(record)).length,
    problems,
  };
}
