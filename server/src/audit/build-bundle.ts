// Runs in an analysis process.
import { randomBytes } from "node:crypto";
import { ANALYZER_VERSION, bundleReport } from "@headwater/analyzer";
import {
  type BundleRecord,
  type BundleTrace,
  type Contents,
  checkSeals,
  Entry,
  type FiledEntry,
  readStatement,
  recordHash,
  recordsOf,
  standingSeals,
  writeBundle,
} from "@headwater/audit";
import { append, type BundleInputs, type BundleQuery, NotFoundError, type Signed } from "@headwater/model";
import { parseRecordParts, type RawRecords } from "@headwater/store";

export interface BundleTask {
  about: Contents["about"];
  format: BundleQuery["format"];
  inputs: BundleInputs;
  keys: Signed[];
  stamps: Contents["stamps"];
  /** The log's entries about the run's traces. */
  entries: FiledEntry[];
  publicKey: string;
}

type BundleReply =
  /** The private key stays in the server, which signs `signed` and writes the signature over `blank`. */
  | { kind: "file"; bytes: Uint8Array; signed: string; blank: string }
  | { kind: "not-intact"; problems: string[] }
  | { kind: "expiring" }
  | { kind: "no-such-event"; message: string }
  | { kind: "too-large" };

/** The records may include some that came after the entries. */
export function buildBundle(task: BundleTask, records: RawRecords): BundleReply {
  const { about, keys, stamps } = task;
  const blank = randomBytes(64).toString("hex");
  let signed = "";
  const sign = (text: string): string => {
    signed = text;
    return blank;
  };
  const signer = { publicKey: task.publicKey, sign };
  const { traces, isExpiring } = sealedTraces(task, records);
  const { problems } = checkSeals(about.project, { keys, traces, key: signer.publicKey });
  if (problems.length > 0) return { kind: "not-intact", problems: problems.map(({ message }) => message) };
  if (isExpiring) return { kind: "expiring" };
  try {
    const { report, inputs } = bundleReport(about.run, recordsOf(traces), task.inputs, about.event);
    const event = about.event === null ? null : report.why[0].event;
    const analysis = { version: ANALYZER_VERSION, inputs };
    const text = writeBundle(
      { about: { ...about, event }, analysis, report, keys, traces, stamps },
      signer,
      task.format,
    );
    return { kind: "file", bytes: new TextEncoder().encode(text), signed, blank };
  } catch (error) {
    if (error instanceof NotFoundError) return { kind: "no-such-event", message: error.message };
    if (error instanceof RangeError && /string length/.test(error.message)) return { kind: "too-large" };
    throw error;
  }
}

/** `isExpiring` if a seal that has expired still lists a record that is there. No other seal covers that record. */
function sealedTraces({ entries }: BundleTask, records: RawRecords): { traces: BundleTrace[]; isExpiring: boolean } {
  const held = new Map<string, BundleRecord>();
  for (const { traceId, spanId, digest, ...parts } of parseRecordParts(records))
    held.set(traceId + spanId + digest, { span: spanId, hash: recordHash(parts), ...parts });

  const filed = new Map<string, FiledEntry[]>();
  // In a bundle, each record shows for itself how far it is erased.
  for (const row of entries)
    if (readStatement(Entry, row.statement)?.type !== "headwater.erasure/1") append(filed, row.subject, row);
  let isExpiring = false;
  const traces = [...filed.keys()].sort().map((id) => {
    const rows = filed.get(id) ?? [];
    const standing = new Set(standingSeals(rows).map(({ row }) => row));
    const leavesOf = ({ spanIds, digests }: FiledEntry): BundleRecord[] =>
      spanIds.flatMap((spanId, at) => held.get(id + spanId + digests[at]) ?? []);
    isExpiring ||= rows.some((row) => !standing.has(row) && leavesOf(row).length > 0);
    return {
      id,
      entries: rows.map((row) => ({
        statement: row.statement,
        signature: row.signature,
        records: standing.has(row) ? leavesOf(row) : [],
      })),
    };
  });
  return { traces, isExpiring };
}
