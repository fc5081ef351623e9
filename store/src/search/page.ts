import { InputError, nanos, type PageTotal } from "@headwater/model";
import { z } from "zod";
import { type Engine, type Params, select } from "../engine/engine.ts";
import { inWindow, type Reach, WHOLE, type WindowSizes, windowsOver } from "./windows.ts";

/** A time, which descends; then `run_id` and a number, either way round, which ascend. Together they are unique. */
export type Order = [time: string, tie: string, lastTie: string];

interface List {
  columns: string;
  /** Ends in a WHERE clause. `times` is a further condition, on the order's time, which its subqueries can use too. */
  from(times?: string): string;
  order: Order;
  /** Only a list that has this may stop early. */
  reach?: Reach;
  sizes?: WindowSizes;
}

interface Page<Row> extends PageTotal {
  rows: Row[];
  nextCursor: string | null;
}

const Cursor = z.tuple([nanos.max(20), z.string().regex(/^-?\d{1,18}$/), z.string()]);

/**
 * One pass counts the rows and finds the page's times. It takes all rows, or as many windows as fill the page.
 * Wide columns are read only for those times.
 */
export async function readPage<Row>(
  engine: Engine,
  list: List,
  filterParams: Params,
  { limit = 50, cursor }: { limit?: number; cursor?: string },
): Promise<Page<Row>> {
  const { columns, from, order, reach, sizes } = list;
  const [time, ...ties] = order;
  const position = cursor === undefined ? undefined : readCursor(cursor);
  const params = { ...filterParams, ...position, limit: limit + 1 };
  const bound = ties.map((tie) => (tie === "run_id" ? "{afterRun:String}" : "{afterPlace:Int64}"));
  const after =
    cursor === undefined
      ? "1"
      : `(${time} < {afterTime:UInt64} OR (${time} = {afterTime:UInt64} AND (${ties}) > (${bound})))`;

  const latest = position && BigInt(position.afterTime);
  const windows = reach ? await windowsOver(engine, reach, params, latest, sizes) : WHOLE;
  const times: string[] = [];
  const count = { total: 0, totalIsLowerBound: false };
  for (const window of windows) {
    const [found] = await select<{ total: string; times: string[] }>(
      engine,
      `SELECT count() AS total, arrayMap(flipped -> bitNot(flipped), groupArraySortedIf({limit:UInt32})(bitNot(${time}), ${after})) AS times
      FROM ${from(inWindow(time, window))}`,
      { ...params, limit: params.limit - times.length },
    );
    times.push(...found.times);
    count.total += Number(found.total);
    count.totalIsLowerBound = window.from !== undefined || windows[0].to !== undefined;
    if (times.length > limit) break;
  }
  if (times.length === 0) return { rows: [], ...count, nextCursor: null };

  const onPage = `${time} IN CAST({times:Array(String)} AS Array(UInt64))`;
  const read = await select<Row & { position: string[] }>(
    engine,
    `SELECT ${columns}, [toString(${time}), toString(${ties.find((tie) => tie !== "run_id")}), run_id] AS position
    FROM ${from(onPage)} AND ${after} ORDER BY ${time} DESC, ${ties} LIMIT {limit:UInt32}`,
    { ...params, times },
  );
  // Runs may be analysed again between the two queries.
  if (read.length === 0) return readPage(engine, list, filterParams, { limit, cursor });
  const rows = read.slice(0, limit);
  const hasMore = Math.max(times.length, read.length) > limit;
  const last = rows[rows.length - 1].position;
  return { rows, ...count, nextCursor: hasMore ? Buffer.from(JSON.stringify(last)).toString("base64url") : null };
}

function readCursor(cursor: string): Record<"afterTime" | "afterPlace" | "afterRun", string> {
  try {
    const [afterTime, afterPlace, runId] = Cursor.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    return { afterTime, afterPlace, afterRun: runId.toWellFormed() };
  } catch {
    throw new InputError("The cursor is not one that this list gave out. Pass a page's nextCursor unchanged.");
  }
}
