import { InputError, nanos, type RunFilter, type RunPage, searchForm } from "@headwater/model";
import { z } from "zod";
import { type Params, type Scope, select } from "./engine.ts";

const PAGE_LENGTH = 50;

const CONDITIONS = {
  status: "status = {status:String}",
  service: "service = {service:String}",
  agent: "agent = {agent:String}",
  text: "position(text, {text:String}) > 0",
};

/** Runs that came in one file share a time, and keep the file's order. */
const ORDER = "listed_at DESC, source_index, run_id";
const AFTER_CURSOR = `(listed_at < {listedAt:UInt64} OR
  (listed_at = {listedAt:UInt64} AND (source_index, run_id) > ({sourceIndex:Int64}, {runId:String})))`;
const Cursor = z.tuple([nanos.max(20), z.int(), z.string()]);

interface Row {
  summary: string;
  received_at: string;
  listed_at: string;
  source_index: string;
  run_id: string;
}

export async function listRuns({ engine, project }: Scope, filter: RunFilter): Promise<RunPage> {
  const { limit = PAGE_LENGTH, cursor } = filter;
  const params: Params = { project, limit: limit + 1, ...(cursor === undefined ? {} : readCursor(cursor)) };
  const conditions = ["project = {project:String}", "NOT retired"];
  for (const name of Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]) {
    const value = filter[name];
    if (value === undefined) continue;
    params[name] = name === "text" ? searchForm(value) : value.toWellFormed();
    conditions.push(CONDITIONS[name]);
  }
  const matching = `FROM runs FINAL WHERE ${conditions.join(" AND ")}`;
  const [rows, [{ total }]] = await Promise.all([
    select<Row>(
      engine,
      `SELECT summary, received_at, listed_at, source_index, run_id ${matching}
      ${cursor === undefined ? "" : `AND ${AFTER_CURSOR}`} ORDER BY ${ORDER} LIMIT {limit:UInt32}`,
      params,
    ),
    select<{ total: string }>(engine, `SELECT count() AS total ${matching}`, params),
  ]);
  return {
    runs: rows.slice(0, limit).map((row) => ({ ...JSON.parse(row.summary), receivedAt: row.received_at })),
    total: Number(total),
    nextCursor: rows.length > limit ? writeCursor(rows[limit - 1]) : null,
  };
}

function writeCursor(row: Row): string {
  return Buffer.from(JSON.stringify([row.listed_at, Number(row.source_index), row.run_id])).toString("base64url");
}

function readCursor(cursor: string): Params {
  try {
    const [listedAt, sourceIndex, runId] = Cursor.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    return { listedAt, sourceIndex, runId: runId.toWellFormed() };
  } catch {
    throw new InputError("The cursor is not one that this list gave out. Pass a page's nextCursor unchanged.");
  }
}
