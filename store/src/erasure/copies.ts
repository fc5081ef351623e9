// Rows of `records` as they lie on disk. FINAL would hide copies that still hold text, so nothing here uses it.
import type { KeyObject } from "node:crypto";
import { ERASED } from "@headwater/audit";
import { NO_RUN_KEY, type RecordTexts } from "@headwater/model";
import { type Scope, select } from "../engine.ts";
import { CONTENT_HASH, RECORD_HASH } from "../record-hashes.ts";
import type { WrittenRecord } from "../record-rows.ts";
import { FILING_COLUMNS, type Filing, macOf } from "../stored-record.ts";
import { listOf, mutate, piecesOf } from "./mutations.ts";

const PAGE_ROWS = 2000;
/** A page is parsed in the server's heap. It holds at least one record, however large. */
const PAGE_BYTES = 8 * 2 ** 20;
/** Short, since a mutation lists thousands. All copies of a record share it. */
const RECORD_ID = "sipHash64(trace_id, span_id, digest)";

export type Level = (typeof ERASED)[keyof typeof ERASED];

interface Row {
  id: string;
  trace_id: string;
  span_id: string;
  digest: string;
}

export interface Copy extends Row, Filing {
  received_at: string;
  structure: string;
  mac: string;
  has_content: number;
  content_hash: string;
  hash: string;
}

/** A record with copies that hold more than its level allows. */
export interface Doomed {
  id: string;
  traceId: string;
  level: Level;
  /** Absent if it is there already, or if no copy has a valid MAC. */
  replacement?: WrittenRecord;
  /** How many of its copies lack a valid MAC, and whether all do. */
  forgeries: number;
  isForged: boolean;
}

/** Every copy in the project. Its text is matched outside ClickHouse, which would log what was looked for. */
export const allTexts = (scope: Scope): AsyncGenerator<(Row & RecordTexts)[]> => pages(scope, "structure, content");

/** What it takes to bring the records of these traces, at most 1,000, to their levels. Changes nothing. */
export async function planErasure(
  scope: Scope,
  macKey: KeyObject,
  traceIds: string[],
  levelOf: (copy: Copy, isAuthentic: boolean) => number,
): Promise<Doomed[]> {
  const columns = `start, run_key, run_key_rank, annotation, erased, received_at, structure, mac,
    content != '' AS has_content, ${CONTENT_HASH} AS content_hash, ${RECORD_HASH} AS hash`;
  const doomed: Doomed[] = [];
  for await (const page of pages<Copy>(scope, columns, traceIds)) {
    const byRecord = new Map<string, Copy[]>();
    for (const copy of page)
      byRecord
        .set(copy.id, byRecord.get(copy.id) ?? [])
        .get(copy.id)
        ?.push(copy);
    for (const [id, copies] of byRecord) {
      const authentic = copies.filter((copy) => copy.mac === macOf(macKey, copy, copy.hash)).sort(byPrecedence);
      const standing = authentic.at(0);
      // Later copies have no say, or the answer would depend on whether a merge had dropped them yet.
      const judged = copies.filter((copy) => copy === standing || !authentic.includes(copy));
      const wanted = judged.reduce((most, copy) => Math.max(most, levelOf(copy, copy === standing)), 0);
      if (wanted === ERASED.nothing) continue;
      const level = Math.max(wanted, standing?.erased ?? 0) as Level;
      if (!copies.some((copy) => exceeds(copy, level))) continue;
      const replacement = standing && standing.erased < level ? erasedTo(level, standing, macKey) : undefined;
      const forgeries = copies.length - authentic.length;
      doomed.push({ id, traceId: copies[0].trace_id, level, replacement, forgeries, isForged: !standing });
    }
  }
  return doomed;
}

/** Starts to delete the copies that hold too much, including any that came after the plan was made. */
export async function deleteCopies(scope: Scope, doomed: Doomed[]): Promise<void> {
  const kinds: [string, (record: Doomed) => boolean][] = [
    ["true", ({ isForged }) => isForged],
    ["(erased = 0 OR content != '')", ({ isForged, level }) => !isForged && level === ERASED.content],
    [
      "(erased < 2 OR content != '' OR structure != '' OR run_key != trace_id)",
      ({ isForged, level }) => !isForged && level === ERASED.everything,
    ],
  ];
  for (const [holdsTooMuch, isOfKind] of kinds) {
    for (const piece of piecesOf(doomed.filter(isOfKind))) {
      const [traces, ids] = [listOf(piece.map(({ traceId }) => traceId)), piece.map(({ id }) => BigInt(id))];
      await mutate(scope, "records", `trace_id IN ${traces} AND ${RECORD_ID} IN (${ids}) AND ${holdsTooMuch}`);
    }
  }
}

function exceeds({ erased, has_content, structure }: Copy, level: Level): boolean {
  return erased < level || has_content > 0 || (level === ERASED.everything && structure !== "");
}

function byPrecedence(a: Copy, b: Copy): number {
  return b.erased - a.erased || Number(BigInt(a.received_at) - BigInt(b.received_at));
}

/** It keeps the time of receipt, so that an erasure makes no run look alive or young. */
function erasedTo(level: Level, copy: Copy, macKey: KeyObject): WrittenRecord {
  const filing = Object.fromEntries(FILING_COLUMNS.map((column) => [column, copy[column]])) as Filing;
  const left =
    level === ERASED.content
      ? { witness: copy.content_hash, structure: copy.structure }
      : { witness: copy.hash, structure: "", start: "0", run_key: copy.trace_id, run_key_rank: NO_RUN_KEY };
  const row = { ...filing, ...left, erased: level, content: "", received_at: copy.received_at };
  return { ...row, mac: macOf(macKey, row, copy.hash) };
}

/** A record's copies stay on one page. */
async function* pages<Found extends Row>(
  { engine, project }: Scope,
  columns: string,
  traceIds?: string[],
): AsyncGenerator<Found[]> {
  const rest = `FROM records
    WHERE project = {project:String} ${traceIds ? "AND trace_id IN {traceIds:Array(String)}" : ""}
      AND trace_id >= {trace:String} AND (trace_id, span_id, digest) > ({trace:String}, {span:String}, {digest:String})
    ORDER BY project, trace_id, span_id, digest`;
  const sizes = `SELECT toFloat64(length(structure) + length(content)) AS bytes ${rest} LIMIT ${PAGE_ROWS}`;
  for (let after = { trace: "", span: "", digest: "" }; ; ) {
    const params = { project, ...(traceIds && { traceIds }), ...after };
    let room = PAGE_BYTES;
    const filledAt = (await select<{ bytes: number }>(engine, sizes, params)).findIndex(({ bytes }) => {
      room -= bytes;
      return room < 0;
    });
    const limit = filledAt < 0 ? PAGE_ROWS : filledAt + 1;
    const sql = `SELECT ${RECORD_ID} AS id, trace_id, span_id, digest, ${columns} ${rest} LIMIT ${limit} WITH TIES`;
    const rows = await select<Found>(engine, sql, params);
    yield rows;
    if (rows.length < limit) return;
    const { trace_id: trace, span_id: span, digest } = rows[rows.length - 1];
    after = { trace, span, digest };
  }
}
