import { inPieces, type Scope, select } from "../engine.ts";

/** In order, the traces after that one which began before the time. `holding` is what they must have left. */
export async function tracesBefore(
  { engine, project }: Scope,
  time: bigint,
  { holding, after, most }: { holding: "content" | "structure"; after: string; most: number },
): Promise<string[]> {
  // Without FINAL, so that a pass which a crash cut short is made again.
  const sql = `SELECT trace_id FROM records WHERE project = {project:String} AND trace_id > {after:String}
    GROUP BY trace_id HAVING min(received_at) < {time:UInt64} ${holding === "content" ? "AND min(erased) = 0" : ""}
    ORDER BY trace_id LIMIT {most:UInt32}`;
  const rows = await select<{ trace_id: string }>(engine, sql, { project, time: `${time}`, after, most });
  return rows.map((row) => row.trace_id);
}

/** For each trace that has a seal, the latest time that one states, in milliseconds. */
export async function lastSealed({ engine, project }: Scope, traceIds: string[]): Promise<Map<string, number>> {
  const sql = `SELECT subject, max(JSONExtractString(statement, 'time')) AS time FROM seals
    WHERE project = {project:String} AND subject IN {subjects:Array(String)}
      AND JSONExtractString(statement, 'type') = 'headwater.seal/1'
    GROUP BY subject`;
  const rows = await inPieces(traceIds, (subjects) =>
    select<{ subject: string; time: string }>(engine, sql, { project, subjects }),
  );
  return new Map(rows.map(({ subject, time }) => [subject, Date.parse(time)]));
}
