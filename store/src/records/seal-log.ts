// The table that holds each project's append-only log.
import { setTimeout as sleep } from "node:timers/promises";
import { type FiledEntry, SUBJECTS } from "@headwater/audit";
import type { LogPage, LogRow } from "@headwater/model";
import { inPieces, jsonRows, type Scope, select } from "../engine/engine.ts";
import { StoreUnavailableError } from "../engine/engine-errors.ts";

const PAGE_ROWS = 5000;
const ROW = "toFloat64(sequence) AS sequence, subject, statement, signature";
const OURS = "seals WHERE project = {project:String}";
/** How long an insert may take to show on a server. Its reads are asked to be fresh, but a fork could never be undone. */
const SHOWS_WITHIN_MS = 3000;
const POLL_MS = 100;

/**
 * `stored`: the rows are there, whoever put them. `followed`: so they are, and more after them. `lost`: a rival has
 * their place. `void`: the token was spent with no entry to show for it, by a crash or by the entry's removal.
 */
type Insertion = "stored" | "followed" | "lost" | "void";

export interface SealLogTable {
  /**
   * Stores all the rows or none: none if another insert has used the token. So of two that append at one place with
   * the place as their token, only one is stored. `isRival` tells a true entry from a row that was slipped in.
   */
  insertOnce(rows: FiledEntry[], token: string, isRival?: (row: LogRow) => boolean): Promise<Insertion>;
  /** The last rows from that place on, the newest first. */
  newest(from: number, most: number): Promise<LogRow[]>;
  /** In order. Rows that are the same in every column count as one. */
  filedUnder(subjects: string[]): Promise<FiledEntry[]>;
  /** Those before that place, the newest first. */
  newestUnder(subject: string, before: number, most: number): Promise<LogRow[]>;
  /** The access entries with one of these actions, in order. */
  withAction(actions: string[]): Promise<LogRow[]>;
  /** How many seals each trace has. Its other entries do not count. */
  countsUnder(subjects: string[]): Promise<Map<string, number>>;
  page(from: number): Promise<LogPage>;
}

export function sealLogTable({ engine, project }: Scope): SealLogTable {
  const UNDER = `${OURS} AND subject IN {subjects:Array(String)}`;
  const under = <Row>(sql: string, all: string[]): Promise<Row[]> =>
    inPieces(all, (subjects) => select<Row>(engine, sql, { project, subjects }));
  return {
    async insertOnce(rows, token, isRival = () => true) {
      const columns = rows.map(({ spanIds, ...row }) => ({ project, ...row, span_ids: spanIds }));
      await engine.insert("seals", jsonRows(columns), { insert_deduplication_token: `${project}:${token}` });
      const [first, last] = [rows[0], rows[rows.length - 1]];
      const places = { first: first.sequence, last: last.sequence, next: last.sequence + 1 };
      const sql = `SELECT ${ROW} FROM ${OURS} AND seals.sequence IN ({first:UInt64}, {last:UInt64}, {next:UInt64})`;
      const deadline = performance.now() + (engine.isReplicated ? SHOWS_WITHIN_MS : 0);
      for (let isLate = false; !isLate; await sleep(POLL_MS)) {
        isLate = performance.now() >= deadline;
        const found = await select<LogRow>(engine, sql, { project, ...places });
        const hasRivalAt = (place: number): boolean => found.some((row) => row.sequence === place && isRival(row));
        // A rival may begin with the very same entries, in the same millisecond. Only the last vouches for them all.
        if (found.some((row) => row.sequence === places.last && row.signature === last.signature))
          return hasRivalAt(places.next) ? "followed" : "stored";
        if (hasRivalAt(places.first)) return "lost";
      }
      // Replicas commit a token with its rows, so there a crash cannot part them, and a late entry is the likelier cause.
      if (!(await engine.isReplicated?.())) return "void";
      throw new StoreUnavailableError(
        `Entry ${places.first} of the seal log was written, but cannot be read. A replica is behind, or the entry was removed.`,
      );
    },

    newest(from, most) {
      const sql = `SELECT ${ROW} FROM ${OURS} AND seals.sequence >= {from:UInt64}
        ORDER BY seals.sequence DESC LIMIT {most:UInt32}`;
      return select(engine, sql, { project, from, most });
    },

    filedUnder: (subjects) =>
      under(`SELECT DISTINCT ${ROW}, span_ids AS spanIds, digests FROM ${UNDER} ORDER BY sequence`, subjects),

    newestUnder(subject, before, most) {
      const sql = `SELECT ${ROW} FROM ${OURS} AND subject = {subject:String} AND seals.sequence < {before:UInt64}
        ORDER BY sequence DESC LIMIT ${Math.trunc(most)} WITH TIES`;
      return select(engine, sql, { project, subject, before });
    },

    withAction(actions) {
      const sql = `SELECT ${ROW} FROM ${OURS} AND subject = {subject:String}
        AND JSONExtractString(statement, 'action') IN {actions:Array(String)} ORDER BY sequence`;
      return select(engine, sql, { project, subject: SUBJECTS.access, actions });
    },

    async countsUnder(subjects) {
      const sql = `SELECT subject, toUInt32(uniqExact(sequence)) AS entries FROM ${UNDER}
        AND JSONExtractString(statement, 'type') = 'headwater.seal/1' GROUP BY subject`;
      const rows = await under<{ subject: string; entries: number }>(sql, subjects);
      return new Map(rows.map(({ subject, entries }) => [subject, entries]));
    },

    async page(from) {
      // Rows that share a place stay on one page.
      const sql = `SELECT ${ROW} FROM ${OURS} AND seals.sequence >= {from:UInt64}
        ORDER BY sequence LIMIT ${PAGE_ROWS} WITH TIES`;
      const rows = await select<LogRow>(engine, sql, { project, from });
      const next = (rows.at(-1)?.sequence ?? 0) + 1;
      return { rows, next: rows.length >= PAGE_ROWS && Number.isSafeInteger(next) ? next : null };
    },
  };
}
