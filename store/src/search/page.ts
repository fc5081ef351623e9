import { InputError, nanos } from "@headwater/model";
import { z } from "zod";
import { type Engine, type Params, select } from "../engine.ts";

/** A time, which descends; then `run_id` and a number, either way round, which ascend. Together they are unique. */
export type Order = [time: string, tie: string, lastTie: string];

interface List {
  table: "runs" | "steps";
  columns: string;
  /** Ends in a WHERE clause. `among` is a condition on `run_id`, which spares it and its subqueries the other runs. */
  from(among?: string): string;
  order: Order;
}

interface Page<Row> {
  rows: Row[];
  total: number;
  nextCursor: string | null;
}

const Cursor = z.tuple([nanos.max(20), z.string().regex(/^-?\d{1,18}$/), z.string()]);

/** One pass over all the rows counts them and finds the page's times. Wide columns are read only for those. */
export async function readPage<Row>(
  engine: Engine,
  list: List,
  filterParams: Params,
  { limit = 50, cursor }: { limit?: number; cursor?: string },
): Promise<Page<Row>> {
  const { table, columns, from, order } = list;
  const [time, ...ties] = order;
  const params = { ...filterParams, ...(cursor === undefined ? {} : readCursor(cursor)), limit: limit + 1 };
  const bound = ties.map((tie) => (tie === "run_id" ? "{afterRun:String}" : "{afterPlace:Int64}"));
  const after =
    cursor === undefined
      ? "1"
      : `(${time} < {afterTime:UInt64} OR (${time} = {afterTime:UInt64} AND (${ties}) > (${bound})))`;
  const [found] = await select<{ total: string; times: string[] }>(
    engine,
    `SELECT count() AS total, arrayMap(flipped -> bitNot(flipped), groupArraySortedIf({limit:UInt32})(bitNot(${time}), ${after})) AS times
    FROM ${from()}`,
    params,
  );
  const total = Number(found.total);
  if (found.times.length === 0) return { rows: [], total, nextCursor: null };

  const onPage = `${time} IN CAST({times:Array(String)} AS Array(UInt64))`;
  const among = `run_id IN (SELECT run_id FROM ${table} WHERE project = {project:String} AND ${onPage})`;
  const read = await select<Row & { position: string[] }>(
    engine,
    `SELECT ${columns}, [toString(${time}), toString(${ties.find((tie) => tie !== "run_id")}), run_id] AS position
    FROM ${from(among)} AND ${onPage} AND ${after} ORDER BY ${time} DESC, ${ties} LIMIT {limit:UInt32}`,
    { ...params, times: found.times },
  );
  // Runs may be analysed again between the two queries.
  if (read.length === 0) return readPage(engine, list, filterParams, { limit, cursor });
  const rows = read.slice(0, limit);
  const hasMore = Math.max(found.times.length, read.length) > limit;
  const { position } = rows[rows.length - 1];
  return { rows, total, nextCursor: hasMore ? Buffer.from(JSON.stringify(position)).toString("base64url") : null };
}

function readCursor(cursor: string): Params {
  try {
    const [afterTime, afterPlace, runId] = Cursor.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    return { afterTime, afterPlace, afterRun: runId.toWellFormed() };
  } catch {
    throw new InputError("The cursor is not one that this list gave out. Pass a page's nextCursor unchanged.");
  }
}
