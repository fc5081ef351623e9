// What writers ask, in a project that has had an erasure. An erased row is its own tombstone.
import type { KeyObject } from "node:crypto";
import { contentHash, ERASED } from "@headwater/audit";
import { ATTR } from "@headwater/model";
import { inPieces, OF_TRACES, type Scope, select } from "../engine/engine.ts";
import { REPLACED, type StoredRecord } from "../records/stored-record.ts";
import type { StoredRun } from "../runs/run-membership.ts";
import { promptly } from "./fence.ts";
import { markOf, NO_MARK, withoutContent } from "./remains.ts";

/** An erasure came between the reading of a run and the writing of what was derived from it. */
export class OvertakenError extends Error {
  override name = "OvertakenError";
}

type Row = Pick<StoredRecord, "trace_id" | "span_id" | "digest" | "start" | "erased" | "run_key_rank">;

interface Tombstones {
  /** How far that very record has been erased. */
  of(record: StoredRecord): number;
  /**
   * How far the same span has, or its log record of the same moment. A record that comes back in an export, or in a
   * transcript that has grown, has another digest.
   */
  ofAnyVersion(record: StoredRecord): number;
}

export async function tombstonesFor({ engine, project }: Scope, records: StoredRecord[]): Promise<Tombstones> {
  const sql = `SELECT trace_id, span_id, digest, start, erased, run_key_rank,
    JSONExtractString(structure, 'signal') AS signal FROM records WHERE ${OF_TRACES} AND erased > 0`;
  const rows = await inPieces([...new Set(records.map((record) => record.trace_id))], (traceIds) =>
    select<Row & { signal: string }>(promptly(engine), sql, { project, traceIds }),
  );
  const levels = new Map<string, number>();
  const levelAt = (key: string): number => levels.get(key) ?? ERASED.nothing;
  for (const { trace_id, span_id, digest, start, erased, run_key_rank, signal } of rows) {
    const mark = erased === ERASED.everything ? start : markOf(signal, start);
    const keys = run_key_rank === REPLACED ? [digest] : [digest, trace_id + span_id, `${trace_id}${span_id} ${mark}`];
    for (const key of keys) levels.set(key, Math.max(erased, levelAt(key)));
  }
  return {
    of: ({ digest }) => levelAt(digest),
    ofAnyVersion({ trace_id, span_id, digest, start, structure }) {
      const mark = levels.has(trace_id + span_id) && structure ? markOf(JSON.parse(structure).signal, start) : NO_MARK;
      return (mark !== NO_MARK && levelAt(`${trace_id}${span_id} ${mark}`)) || levelAt(digest);
    },
  };
}

/** The digests of those of the records that have been erased, in any version. */
export async function erasedDigests(scope: Scope, records: StoredRecord[]): Promise<Set<string>> {
  const { ofAnyVersion } = await tombstonesFor(scope, records);
  return new Set(records.filter(ofAnyVersion).map((record) => record.digest));
}

/** A transcript that has grown tells of a step's end in a new revision of its span. */
export const isRevision = ({ structure }: StoredRecord): boolean => structure.includes(`"${ATTR.revision}"`);

/** Without the records that have been erased, but with the structure of a new revision, if only content was. */
export async function admissible(scope: Scope, macKey: KeyObject, records: StoredRecord[]): Promise<StoredRecord[]> {
  const { of, ofAnyVersion } = await tombstonesFor(scope, records);
  return records.flatMap((record) => {
    const level = ofAnyVersion(record);
    if (level === ERASED.nothing) return record;
    if (level === ERASED.everything || of(record) || !isRevision(record)) return [];
    if (record.erased) return record;
    return withoutContent({ ...record, content_hash: contentHash(record) }, macKey);
  });
}

export async function checkNotErasedSince({ engine, project }: Scope, runs: StoredRun[]): Promise<void> {
  const sql = `SELECT trace_id, toFloat64(count()) AS records, toFloat64(sum(erased)) AS levels
    FROM records FINAL WHERE ${OF_TRACES} GROUP BY trace_id`;
  const rows = await inPieces(
    runs.flatMap((run) => run.traceIds),
    (traceIds) => select<{ trace_id: string; records: number; levels: number }>(engine, sql, { project, traceIds }),
  );
  const now = new Map(rows.map((row) => [row.trace_id, row]));
  for (const { traceIds, records, erasedLevels } of runs) {
    const total = (column: "records" | "levels"): number =>
      traceIds.reduce((sum, id) => sum + (now.get(id)?.[column] ?? 0), 0);
    if (total("records") < records || total("levels") !== erasedLevels)
      throw new OvertakenError("A run was erased while it was being analysed.");
  }
}
