// Records as seals see them. ClickHouse works out their hashes, so that their text need not leave it.
import type { KeyObject } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { ERASED, type HashedRecord } from "@headwater/audit";
import { OF_TRACES, type Params, type Scope, select } from "../engine/engine.ts";
import { type LogChain, logChain } from "./log-chain.ts";
import { CONTENT, CONTENT_BYTES } from "./record-columns.ts";
import { EACH_KEY, FILING_COLUMNS, type Filing, macOf } from "./stored-record.ts";

/** Each page reads the text of much of the next, so this holds what a busy server takes in between two seals. */
const PAGE_ROWS = 15_000;
/** Senders wait while this thread works. */
const MACS_A_TURN = 1000;
const isTraceId = (column: string): string => `(length(${column}) = 32 AND match(${column}, '^[0-9a-f]{32}$'))`;

const sha256 = (first: string, second: string): string => `lower(hex(SHA256(concat(${first}, '\\n', ${second}))))`;
export const CONTENT_HASH = `if(erased = ${ERASED.content} AND ${CONTENT_BYTES} = 0, witness, ${sha256("witness", CONTENT)})`;
/** `recordHash`, in SQL. */
export const RECORD_HASH = `if(erased = ${ERASED.everything} AND structure = '' AND ${CONTENT_BYTES} = 0, witness,
  ${sha256(CONTENT_HASH, "structure")})`;

export interface RecordHashes {
  /** Those of the log's entries. */
  chain: LogChain;
  /** In pages, and in the order of the table's key. At most 1,000 traces. */
  of(traceIds: string[], which: "all" | "unsealed"): AsyncGenerator<{ records: HashedRecord[]; more: boolean }>;
  /** The digests of erased records beside which a copy with more text lies. No read gives such a copy. */
  shadowed(traceIds: string[]): Promise<Set<string>>;
  /** The traces that have records or seals, in order. */
  tracesAfter(traceId: string, most: number): Promise<string[]>;
  /** How many rows stand under something that is no trace id. `tracesAfter` leaves those out. */
  strays(): Promise<number>;
  /** Those of the traces that cannot be found under their id or one of their run keys. */
  hidden(traceIds: string[]): Promise<string[]>;
}

export function recordHashes({ engine, project }: Scope, macKey: KeyObject): RecordHashes {
  // By their keys, so that no other record's text is unpacked. Not by their times, which a forged row can choose.
  // Without `identity`, the planner sorts the sealed digests for the index, which takes ten times as long as the search.
  const UNSEALED = `(trace_id, span_id, digest) IN (
    SELECT trace_id, span_id, digest FROM records WHERE ${OF_TRACES} AND identity(digest) NOT IN (
      SELECT arrayJoin(digests) FROM seals WHERE project = {project:String} AND subject IN {traceIds:Array(String)}))`;
  const traceIdsFrom = async (sql: string, params: Params): Promise<string[]> =>
    (await select<{ trace_id: string }>(engine, sql, { project, ...params })).map((row) => row.trace_id);
  return {
    chain: logChain({ engine, project }),

    async *of(traceIds, which) {
      const sql = `SELECT ${FILING_COLUMNS.join()}, received_at, mac, ${RECORD_HASH} AS hash FROM records FINAL
        WHERE ${OF_TRACES} AND (trace_id, span_id, digest) > ({trace:String}, {span:String}, {digest:String})
          ${which === "unsealed" ? `AND ${UNSEALED}` : ""}
        ORDER BY trace_id, span_id, digest LIMIT ${PAGE_ROWS}`;
      for (let after = { trace: "", span: "", digest: "" }; ; ) {
        const rows = await select<Filing & { received_at: string; mac: string; hash: string }>(engine, sql, {
          project,
          traceIds,
          ...after,
        });
        const records: HashedRecord[] = [];
        for (const row of rows) {
          const { trace_id: traceId, span_id: spanId, digest, hash, erased } = row;
          const [receivedMs, authentic] = [Number(row.received_at) / 1e6, row.mac === macOf(macKey, row, hash)];
          records.push({ traceId, spanId, digest, hash, erased, receivedMs, authentic });
          if (records.length % MACS_A_TURN === 0) await setImmediate();
        }
        const more = rows.length === PAGE_ROWS;
        yield { records, more };
        if (!more) return;
        const { trace_id: trace, span_id: span, digest } = rows[PAGE_ROWS - 1];
        after = { trace, span, digest };
      }
    },

    async shadowed(traceIds) {
      const sql = `SELECT digest FROM records
        WHERE ${OF_TRACES} AND (trace_id, span_id, digest) IN (
          SELECT trace_id, span_id, digest FROM records WHERE ${OF_TRACES} AND erased > 0)
        GROUP BY trace_id, span_id, digest
        HAVING max(${CONTENT_BYTES} > 0) OR (max(erased) = ${ERASED.everything} AND max(structure != ''))`;
      return new Set((await select<{ digest: string }>(engine, sql, { project, traceIds })).map((row) => row.digest));
    },

    tracesAfter(after, most) {
      const firstIn = (table: string, column: string): string =>
        `(SELECT DISTINCT ${column} AS trace_id FROM ${table}
          WHERE project = {project:String} AND ${column} > {after:String} AND ${isTraceId(column)}
          ORDER BY trace_id LIMIT {most:UInt32})`;
      return traceIdsFrom(
        `SELECT DISTINCT trace_id FROM (
          ${firstIn("records", "trace_id")} UNION ALL ${firstIn("seals", "subject")}
        ) ORDER BY trace_id LIMIT {most:UInt32}`,
        { after, most },
      );
    },

    async strays() {
      const sql = `SELECT toFloat64(count()) AS strays FROM records
        WHERE project = {project:String} AND NOT ${isTraceId("trace_id")}`;
      return (await select<{ strays: number }>(engine, sql, { project }))[0].strays;
    },

    hidden(traceIds) {
      const KEYS = `SELECT DISTINCT trace_id, ${EACH_KEY} AS key FROM records FINAL
        WHERE ${OF_TRACES} AND erased < ${ERASED.everything}`;
      return traceIdsFrom(
        `SELECT DISTINCT trace_id FROM (${KEYS}) WHERE (trace_id, key) NOT IN (
          SELECT trace_id, key FROM trace_keys WHERE ${OF_TRACES} AND key IN (SELECT key FROM (${KEYS})))`,
        { traceIds },
      );
    },
  };
}
