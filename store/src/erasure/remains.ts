// The rows that an erasure leaves of a record.
import { createHmac, type KeyObject } from "node:crypto";
import { ERASED, recordHash, STAND_IN_MARK, sha256 } from "@headwater/audit";
import { ATTR, hasForm, joinRecord, NO_RUN_KEY, RUN_KEYS, STRUCTURE, sameJson, splitRecord } from "@headwater/model";
import type { WrittenRecord } from "../records/record-rows.ts";
import { FILING_COLUMNS, type Filing, MARKED, macOf, REPLACED } from "../records/stored-record.ts";

/** A row, with the hash of its content in place of that. */
export interface HashedRow extends Filing {
  received_at?: string;
  structure: string;
  content_hash: string;
}

const hashOf = ({ content_hash: witness, structure }: HashedRow): string =>
  recordHash({ erased: ERASED.content, witness, structure, content: "" });

/** Whether an earlier release stored another structure than may outlast an erasure today. */
export function isOutdated(structure: string): boolean {
  const stored = JSON.parse(structure);
  return !sameJson(stored, JSON.parse(splitRecord(stored).structure));
}

/** Whether the row names a run by free text, such as an email address. That may stay only as the id of its trace's run. */
export function votesWithText({ run_key, run_key_rank }: Filing): boolean {
  return run_key_rank !== MARKED && !hasForm(STRUCTURE.patterns.id, run_key);
}

export function withoutContent(row: HashedRow, macKey: KeyObject): WrittenRecord {
  return leftOf(row, { erased: ERASED.content, witness: row.content_hash, structure: row.structure }, macKey);
}

export function blanked(row: HashedRow, macKey: KeyObject, rank = NO_RUN_KEY): WrittenRecord {
  const start = markOf(JSON.parse(row.structure).signal, row.start);
  const filing = { start, run_key: row.trace_id, run_key_rank: rank };
  return leftOf(row, { erased: ERASED.everything, witness: hashOf(row), structure: "", ...filing }, macKey);
}

/**
 * The record erased whole, and its stand-in. Neither, if today's structure of it is the stored one after all.
 * The stand-in of an outvoted record names no run. A later record can only outvote it further, so no trace moves.
 */
export function replaced(
  row: HashedRow,
  content: string,
  macKey: KeyObject,
  isOutvoted: boolean,
): [WrittenRecord, WrittenRecord] | [] {
  const record = content ? joinRecord("", "", { ...row, content }) : JSON.parse(row.structure);
  if (isOutvoted) {
    for (const key of RUN_KEYS) delete record.attributes[key];
    delete record.resource[ATTR.runId];
  }
  const { structure } = splitRecord(record);
  if (structure === row.structure) return [];
  // The old hash is public, so it would let a guess at this structure be checked once that is erased too.
  const witness = createHmac("sha256", macKey)
    .update(`stand-in ${hashOf(row)}`)
    .digest("hex");
  const filing = isOutvoted && { run_key: row.trace_id, run_key_rank: NO_RUN_KEY };
  const standIn = { erased: ERASED.content, witness, structure, digest: row.digest + STAND_IN_MARK, ...filing };
  return [blanked(row, macKey, REPLACED), leftOf(row, standIn, macKey)];
}

/** It keeps the time of receipt, so that an erasure makes no run look alive or young. */
function leftOf(
  row: HashedRow,
  left: Partial<Filing> & Pick<WrittenRecord, "erased" | "witness" | "structure">,
  macKey: KeyObject,
): WrittenRecord {
  const filing = Object.fromEntries(FILING_COLUMNS.map((column) => [column, row[column]])) as Filing;
  const written = { ...filing, ...left, content: "", received_at: row.received_at };
  return { ...written, mac: macOf(macKey, written, recordHash(written)) };
}

/**
 * Which of a span's records this is: the span itself, or its log record of some moment. It tells another version of an
 * erased record, so one that is erased whole keeps it as its `start`.
 */
export function markOf(signal: string, start: string): string {
  if (signal === "span") return "0";
  return start === "0" ? NO_MARK : `${2 + Number.parseInt(sha256(start).slice(0, 8), 16)}`;
}

/** Log records with no time cannot be told apart. */
export const NO_MARK = "1";
