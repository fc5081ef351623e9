import type { Signed } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";

/** A trace with `remains` has lost all its content, and has some structure left. */
const HOLDING = { content: "min(erased) = 0", remains: "min(erased) = 1", structure: "true" };

/** In order, the traces after that one which began before the time. `holding` is what they must have left. */
export async function tracesBefore(
  { engine, project }: Scope,
  time: bigint,
  { holding, after, most }: { holding: keyof typeof HOLDING; after: string; most: number },
): Promise<string[]> {
  // Without FINAL, so that a pass which a crash cut short is made again.
  const sql = `SELECT trace_id FROM records WHERE project = {project:String} AND trace_id > {after:String}
    GROUP BY trace_id HAVING min(received_at) < {time:UInt64} AND ${HOLDING[holding]}
    ORDER BY trace_id LIMIT {most:UInt32}`;
  const rows = await select<{ trace_id: string }>(engine, sql, { project, time: `${time}`, after, most });
  return rows.map((row) => row.trace_id);
}

/** For each trace that has a seal, the one that states the latest time, apart from those of stand-ins. Nothing here vouches for it. */
export function lastSeals({ engine, project }: Scope, traceIds: string[]): Promise<Signed[]> {
  const sql = `SELECT statement, signature FROM seals
    WHERE project = {project:String} AND subject IN {subjects:Array(String)}
      AND JSONExtractString(statement, 'type') = 'headwater.seal/1' AND NOT JSONExtractBool(statement, 'standIns')
    ORDER BY JSONExtractString(statement, 'time') DESC LIMIT 1 BY subject`;
  return inPieces(traceIds, (subjects) => select<Signed>(engine, sql, { project, subjects }));
}

/** Up to 1,000 traces, each with the places of its seals that have expired and still list their records. */
export function expiredLists({ engine, project }: Scope): Promise<{ subject: string; places: string[] }[]> {
  const sql = `SELECT subject, arrayMap(place -> toString(place), arrayFilter(place -> place < expiry, listing)) AS places FROM (
      SELECT subject, groupArrayIf(sequence, notEmpty(digests)) AS listing,
        maxIf(sequence, JSONExtractString(statement, 'type') = 'headwater.expiry/1') AS expiry
      FROM seals WHERE project = {project:String} GROUP BY subject
    ) WHERE notEmpty(places) LIMIT 1000`;
  return select(engine, sql, { project });
}
