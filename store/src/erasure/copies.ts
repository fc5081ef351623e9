// Rows of `records` as they lie on disk. FINAL would hide copies that still hold text, so nothing here uses it.
import type { KeyObject } from "node:crypto";
import { ERASED } from "@headwater/audit";
import { groupBy, type RecordTexts } from "@headwater/model";
import { inPieces, OF_TRACES, type Scope, select } from "../engine/engine.ts";
import { CONTENT, CONTENT_BYTES } from "../records/record-columns.ts";
import { CONTENT_HASH, RECORD_HASH } from "../records/record-hashes.ts";
import type { WrittenRecord } from "../records/record-rows.ts";
import { macOf } from "../records/stored-record.ts";
import { tracesUnder } from "../runs/run-membership.ts";
import { listOf, mutate, piecesOf } from "./mutations.ts";
import { blanked, type HashedRow, isOutdated, replaced, votesWithText, withoutContent } from "./remains.ts";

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

export interface Copy extends Row, HashedRow {
  received_at: string;
  mac: string;
  hash: string;
  content_bytes: number;
}

/** A record with copies that hold more than its level allows. */
export interface Doomed {
  id: string;
  traceId: string;
  level: Level;
  /** Absent if it is there already, or if no copy has a valid MAC. */
  replacement?: WrittenRecord;
  /** With one, the record itself is erased whole, whatever its level. */
  standIn?: WrittenRecord;
  /** Absent if no copy has a valid MAC. */
  hash?: string;
  /** How many of its copies lack one. */
  forgeries: number;
}

/** How far the record's own row is erased in the end. */
const rowLevelOf = ({ level, standIn }: Doomed): Level => (standIn ? ERASED.everything : level);

/** Every copy in the project. Its text is matched outside ClickHouse, which would log what was looked for. */
export const allTexts = (scope: Scope): AsyncGenerator<(Row & RecordTexts)[]> =>
  pages(scope, `structure, ${CONTENT} AS content`);

/**
 * What it takes to bring the records of these traces, at most 1,000, to their levels, and to remove the copies that lie
 * hidden beside erased ones. Changes nothing.
 */
export async function planErasure(
  scope: Scope,
  macKey: KeyObject,
  traceIds: string[],
  levelOf: (copy: Copy) => number,
): Promise<Doomed[]> {
  const columns = `start, run_key, run_key_rank, annotation, erased, received_at, structure, mac,
    toUInt32(${CONTENT_BYTES}) AS content_bytes, ${CONTENT_HASH} AS content_hash, ${RECORD_HASH} AS hash`;
  const doomed: Doomed[] = [];
  for await (const page of pages<Copy>(scope, columns, traceIds)) {
    const outvoted = await outvotedAmong(scope, page.filter(votesWithText));
    const records = [...groupBy(page, ({ id }) => id).values()].map((copies) => {
      const authentic = copies.filter((copy) => copy.mac === macOf(macKey, copy, copy.hash)).sort(byPrecedence);
      const standing = authentic.at(0);
      // Later copies have no say, or the answer would depend on whether a merge had dropped them yet.
      const judged = copies.filter((copy) => copy === standing || !authentic.includes(copy));
      const wanted = judged.reduce((most, copy) => Math.max(most, levelOf(copy)), 0);
      const level = Math.max(wanted, standing?.erased ?? 0) as Level;
      const keepsStructure = wanted > 0 && level === ERASED.content && standing;
      const outdated = keepsStructure && (outvoted.has(standing) || isOutdated(standing.structure)) ? [standing] : [];
      return { copies, standing, level, outdated, forgeries: copies.length - authentic.length };
    });
    const outdated = records.flatMap((record) => record.outdated);
    const contents = await contentsOf(scope, outdated);
    const replacements = new Map(
      outdated.map((copy) => [copy.id, replaced(copy, contents.get(copy.hash) ?? "", macKey, outvoted.has(copy))]),
    );

    for (const { copies, standing, level, forgeries } of records) {
      const [{ id, trace_id: traceId }] = copies;
      const [blank, standIn] = replacements.get(id) ?? [];
      if (level === ERASED.nothing || !(standIn || copies.some((copy) => exceeds(copy, level)))) continue;
      const erase = level === ERASED.content ? withoutContent : blanked;
      const replacement = blank ?? (standing && standing.erased < level ? erase(standing, macKey) : undefined);
      doomed.push({ id, traceId, level, replacement, standIn, hash: standing?.hash, forgeries });
    }
  }
  return doomed;
}

/** Those that name another run than their trace is in. */
async function outvotedAmong(scope: Scope, copies: Copy[]): Promise<Set<Copy>> {
  const traces = await tracesUnder(scope, [...new Set(copies.map((copy) => copy.trace_id))]);
  const runIds = new Map(traces.map(({ id, runId }) => [id, runId]));
  return new Set(copies.filter(({ trace_id, run_key }) => run_key !== (runIds.get(trace_id) ?? run_key)));
}

/** By record hash. A little of today's structure, such as an exception's type, lay in an earlier release's content. */
async function contentsOf({ engine, project }: Scope, copies: Copy[]): Promise<Map<string, string>> {
  const sql = `SELECT ${RECORD_HASH} AS hash, ${CONTENT} AS text FROM records
    WHERE ${OF_TRACES} AND digest IN {digests:Array(String)} AND ${CONTENT_BYTES} > 0`;
  const traceIds = [...new Set(copies.map((copy) => copy.trace_id))];
  const rows = await inPieces(
    copies.map((copy) => copy.digest),
    (digests) => select<{ hash: string; text: string }>(engine, sql, { project, traceIds, digests }),
  );
  return new Map(rows.map(({ hash, text }) => [hash, text]));
}

/** Starts to delete the copies that hold too much, including any that came after the plan was made. */
export async function deleteCopies(scope: Scope, doomed: Doomed[]): Promise<void> {
  const kinds: [string, (record: Doomed) => boolean][] = [
    ["true", ({ hash }) => !hash],
    [`(erased = 0 OR ${CONTENT_BYTES} > 0)`, (one) => !!one.hash && rowLevelOf(one) === ERASED.content],
    [
      `(erased < 2 OR ${CONTENT_BYTES} > 0 OR structure != '' OR run_key != trace_id)`,
      (one) => !!one.hash && rowLevelOf(one) === ERASED.everything,
    ],
  ];
  for (const [holdsTooMuch, isOfKind] of kinds) {
    for (const piece of piecesOf(doomed.filter(isOfKind))) {
      const [traces, ids] = [listOf(piece.map(({ traceId }) => traceId)), piece.map(({ id }) => BigInt(id))];
      await mutate(scope, "records", `trace_id IN ${traces} AND ${RECORD_ID} IN (${ids}) AND ${holdsTooMuch}`);
    }
  }
}

function exceeds({ erased, content_bytes, structure }: Copy, level: Level): boolean {
  return erased < level || content_bytes > 0 || (level === ERASED.everything && structure !== "");
}

function byPrecedence(a: Copy, b: Copy): number {
  return b.erased - a.erased || Number(BigInt(a.received_at) - BigInt(b.received_at));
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
  const sizes = `SELECT toFloat64(length(structure) + ${CONTENT_BYTES}) AS bytes ${rest} LIMIT ${PAGE_ROWS}`;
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
