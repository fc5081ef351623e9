import { InputError, nanos } from "@headwater/model";
import { z } from "zod";
import { type Engine, type Params, select } from "../engine.ts";

/** A time, which descends; then `run_id` and a number, either way round, which ascend. Together they are unique. */
export type Order = [time: string, tie: string, lastTie: string];

interface List {
  columns: string;
  /** Ends in a WHERE clause. */
  from: string;
  order: Order;
}

interface Page<Row> {
  rows: Row[];
  total: number;
  nextCursor: string | null;
}

const Cursor = z.tuple([nanos.max(20), z.string().regex(/^-?\d{1,18}$/), z.string()]);

export async function readPage<Row>(
  engine: Engine,
  { columns, from, order }: List,
  params: Params,
  { limit = 50, cursor }: { limit?: number; cursor?: string },
): Promise<Page<Row>> {
  const [time, ...ties] = order;
  const bound = ties.map((tie) => (tie === "run_id" ? "{afterRun:String}" : "{afterPlace:Int64}"));
  const after = `(${time} < {afterTime:UInt64} OR (${time} = {afterTime:UInt64} AND (${ties}) > (${bound})))`;
  const [rows, [{ total }]] = await Promise.all([
    select<Row & { position: string[] }>(
      engine,
      `SELECT ${columns}, [toString(${time}), toString(${ties.find((tie) => tie !== "run_id")}), run_id] AS position
      FROM ${from} ${cursor === undefined ? "" : `AND ${after}`} ORDER BY ${time} DESC, ${ties} LIMIT {limit:UInt32}`,
      { ...params, ...(cursor === undefined ? {} : readCursor(cursor)), limit: limit + 1 },
    ),
    select<{ total: string }>(engine, `SELECT count() AS total FROM ${from}`, params),
  ]);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    rows: rows.slice(0, limit),
    total: Number(total),
    nextCursor: last ? Buffer.from(JSON.stringify(last.position)).toString("base64url") : null,
  };
}

function readCursor(cursor: string): Params {
  try {
    const [afterTime, afterPlace, runId] = Cursor.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    return { afterTime, afterPlace, afterRun: runId.toWellFormed() };
  } catch {
    throw new InputError("The cursor is not one that this list gave out. Pass a page's nextCursor unchanged.");
  }
}
