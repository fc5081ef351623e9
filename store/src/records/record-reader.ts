import { LimitError } from "@headwater/model";
import { inPieces, OF_TRACES, type Scope, select } from "../engine/engine.ts";
import { RefusedError } from "../engine/engine-errors.ts";
import { CONTENT_BYTES, type RawRecords } from "./record-columns.ts";
import type { StoredRecord } from "./stored-record.ts";

/** A long run comes in pages. Whole, it would hold up other reads, and its copying the thread that takes in traces. */
const PAGE_ROWS = 10_000;
/** That takes less processor time in all, and leaves the other cores to senders. */
const ON_ONE_THREAD = { max_threads: 1, output_format_parallel_formatting: 0 };

export interface Reading {
  /** Over this, it throws a `LimitError`. */
  mostBytes?: number;
  /** About how many records there are, if that is known. */
  expected?: number;
  /** Only the records that first came after the one time, and up to the other. */
  after?: bigint;
  through?: bigint;
  /** A further condition, in SQL of our own. */
  only?: string;
}

/** Each record once, as its first copy. */
export function readColumns(
  scope: Scope,
  columns: string,
  traces: string[],
  { mostBytes = 2 ** 31, expected = 0, after, through, only = "true" }: Reading = {},
): Promise<RawRecords> {
  const { engine, project } = scope;
  const since = after === undefined ? "true" : `received_at > ${after} AND ${ofSpansSince(after)}`;
  const upTo = through === undefined ? "true" : `received_at <= ${through}`;
  const sql = `SELECT ${columns} FROM records FINAL
    WHERE ${OF_TRACES} AND ${only} AND ${since} AND ${upTo} AND ${isFrom("from")} AND NOT ${isFrom("to")}`;
  let room = mostBytes;
  const tooMuch = (): Error =>
    new LimitError(`The run's records are over ${Math.round(mostBytes / 2 ** 20)} MiB, too much for one analysis.`);
  const explain = (error: unknown): never => {
    throw error instanceof RefusedError && error.reason === "TOO_MANY_ROWS_OR_BYTES" ? tooMuch() : error;
  };
  return inPieces(traces, async (traceIds) => {
    // ClickHouse's own limit on a result comes into play only after it has taken many times that much memory.
    if ((await textBytes(scope, traceIds, after)) > room) throw tooMuch();
    const breaks = [FIRST, ...(expected > PAGE_ROWS ? await pageBreaks(scope, traceIds) : []), LAST];
    const pages: RawRecords = [];
    for (let at = 1; at < breaks.length; at++) {
      const [from, to] = [breaks[at - 1], breaks[at]];
      const params = {
        project,
        traceIds,
        fromTrace: from.trace,
        fromSpan: from.span,
        toTrace: to.trace,
        toSpan: to.span,
      };
      const page = await engine
        .query(sql, params, "TabSeparatedRaw", { ...ON_ONE_THREAD, max_result_bytes: Math.max(1, room) })
        .catch(explain);
      room -= page.length;
      pages.push(page);
    }
    return pages;
  });
}

/** For a read with FINAL, which goes by the key alone in choosing what to unpack. */
const ofSpansSince = (time: bigint): string =>
  `span_id IN (SELECT span_id FROM records WHERE ${OF_TRACES} AND received_at > ${time})`;

/** Without FINAL, ClickHouse reads only the texts' lengths. */
async function textBytes({ engine, project }: Scope, traceIds: string[], after = -1n): Promise<number> {
  const sql = `SELECT toFloat64(sum(bytes)) AS total FROM (
    SELECT min(length(structure) + ${CONTENT_BYTES}) AS bytes FROM records
    WHERE ${OF_TRACES} AND received_at > ${after} GROUP BY digest)`;
  return (await select<{ total: number }>(engine, sql, { project, traceIds }))[0].total;
}

interface Place {
  trace: string;
  span: string;
}
const FIRST: Place = { trace: "", span: "" };
/** After every hex digit. */
const LAST: Place = { trace: "g", span: "" };

/** Spelled out, since the table's index is of no use in comparing tuples. */
const isFrom = (place: string): string =>
  `(trace_id > {${place}Trace:String} OR (trace_id = {${place}Trace:String} AND span_id >= {${place}Span:String}))`;

/** Pages by LIMIT would cost twice as much, for what ClickHouse reads ahead. */
function pageBreaks({ engine, project }: Scope, traceIds: string[]): Promise<Place[]> {
  const sql = `SELECT trace_id AS trace, span_id AS span FROM records WHERE ${OF_TRACES}
    QUALIFY row_number() OVER (ORDER BY trace_id, span_id) % ${PAGE_ROWS} = 0 ORDER BY trace, span`;
  return select(engine, sql, { project, traceIds });
}

/** The records that the store does not hold yet, each once. */
export async function unheldRecords(scope: Scope, records: StoredRecord[]): Promise<StoredRecord[]> {
  const sql = `SELECT digest FROM records WHERE ${OF_TRACES}`;
  const rows = await inPieces([...new Set(records.map((record) => record.trace_id))], (traceIds) =>
    select<{ digest: string }>(scope.engine, sql, { project: scope.project, traceIds }),
  );
  const seen = new Set(rows.map((row) => row.digest));
  return records.filter(({ digest }) => !seen.has(digest) && seen.add(digest));
}
