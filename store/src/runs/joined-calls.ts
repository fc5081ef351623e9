// Finds the other calls of a conversation that has no root span, by the marks that `trace_keys` files them under.
import { GIVES, type MarkedCall, MOST_RESENDS, RESENDS } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";

interface Filed {
  key: string;
  /** The first written. */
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

function filedUnder({ engine, project }: Scope, sign: string, marks: string[], most: number): Promise<Filed[]> {
  const sql = `SELECT key, arrayMap(row -> row.2, groupArraySorted(${most})((written, trace_id))) AS traces FROM (
      SELECT key, trace_id, min(written_at) AS written FROM trace_keys
      WHERE project = {project:String} AND key IN {keys:Array(String)} GROUP BY key, trace_id
    ) GROUP BY key`;
  return inPieces(
    marks.map((mark) => sign + mark),
    (keys) => select<Filed>(engine, sql, { project, keys }),
  );
}
