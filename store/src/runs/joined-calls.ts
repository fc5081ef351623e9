// Finds the other calls of a conversation that has no root span, by the marks that `trace_keys` files them under.
import { GIVES, groupBy, type MarkedCall, MOST_RESENDS, RESENDS } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";
import { BY_SUMMARY } from "./run-summaries.ts";

/** More than `MOST_RESENDS`. */
const ROWS_AT_ONCE = 2000;

interface Row {
  key: string;
  trace_id: string;
  written_at: string;
}

interface Filed {
  key: string;
  /** The first written, of the `ROWS_AT_ONCE` at most that are read. */
  traces: string[];
}

export interface Kin {
  traceIds: string[];
  crowded: string[];
}

/**
 * The traces that these marks lead to, and the marks that too many hold to lead anywhere. Such a mark is followed even
 * so if one of the `changed` traces is the second to give it, since that parts the calls which it had joined.
 */
export async function kinUnder(scope: Scope, marks: string[], changed: Set<string>): Promise<Kin> {
  const givers = await filedUnder(scope, GIVES, marks, 2);
  const followed = givers.filter(({ traces }) => traces.length === 1 || traces.some((id) => changed.has(id)));
  const resenders = await filedUnder(scope, RESENDS, followed.map(markOf), MOST_RESENDS + 1);
  const isCommon = ({ traces }: Filed): boolean => traces.length > MOST_RESENDS;
  const crowded = [...givers.filter(({ traces }) => traces.length > 1), ...resenders.filter(isCommon)].map(markOf);
  const common = new Set(resenders.filter(isCommon).map(markOf));
  const found = [...followed, ...resenders].filter((filed) => !common.has(markOf(filed)));
  return { traceIds: found.flatMap(({ traces }) => traces), crowded };
}

export const marksIn = ({ gives, resends }: MarkedCall): string[] => [...gives, ...resends.map(({ mark }) => mark)];

const markOf = ({ key }: Filed): string => key.slice(1);

/** A canned opening or a health probe is filed without end, so the rest of a key that fills a page is skipped. */
function filedUnder({ engine, project }: Scope, sign: string, marks: string[], most: number): Promise<Filed[]> {
  const sql = `SELECT key, trace_id, written_at FROM trace_keys
    WHERE project = {project:String} AND key IN {keys:Array(String)}
    ORDER BY project, key, trace_id LIMIT 1 BY key, trace_id LIMIT ${ROWS_AT_ONCE}`;
  const filedOf = ([key, rows]: [string, Row[]]): Filed => {
    rows.sort((a, b) => Number(BigInt(a.written_at) - BigInt(b.written_at)));
    return { key, traces: rows.slice(0, most).map((row) => row.trace_id) };
  };
  async function read(keys: string[]): Promise<Filed[]> {
    if (keys.length === 0) return [];
    const rows = await select<Row>(engine, sql, { project, keys });
    const filed = [...groupBy(rows, (row) => row.key)].map(filedOf);
    if (rows.length < ROWS_AT_ONCE) return filed;
    // The last key may have been cut short.
    const known = filed.length > 1 ? filed.slice(0, -1) : filed;
    const through = known[known.length - 1].key;
    return [...known, ...(await read(keys.filter((key) => key > through)))];
  }
  return inPieces(
    marks.map((mark) => sign + mark),
    read,
  );
}

/** The traces that were ever summarised as joined calls of these runs, wherever they are now. */
export async function onceJoinedTo({ engine, project }: Scope, runIds: string[]): Promise<string[]> {
  const sql = `SELECT DISTINCT trace_id FROM trace_keys
    WHERE project = {project:String} AND key IN {runIds:Array(String)} AND written_at = ${BY_SUMMARY}`;
  return (await select<{ trace_id: string }>(engine, sql, { project, runIds })).map((row) => row.trace_id);
}
