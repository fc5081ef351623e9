import { type StepSearch, UNANALYSED, type UnseenRuns } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { ALL_RUNS, LIVE_RUNS } from "../runs/derived-tables.ts";
import { paramsOf } from "./conditions.ts";

export async function countUnseenRuns(scope: Scope, search: StepSearch, readsContent?: boolean): Promise<UnseenRuns> {
  const [erasedRuns, unanalysedRuns] = await Promise.all([
    countErasedRuns(scope, search, readsContent),
    countUnanalysedRuns(scope, search),
  ]);
  return { erasedRuns, unanalysedRuns };
}

/** Nothing is known of such a run but its id, and that it had happened by the time that it was received. */
async function countUnanalysedRuns({ engine, project }: Scope, search: StepSearch): Promise<number> {
  const conditions = [
    "startsWith(JSONExtractString(summary, 'headline'), {unanalysed:String})",
    search.run !== undefined && "run_id = {run:String}",
    search.since !== undefined && "received_at >= {since:UInt64}",
  ].filter(Boolean);
  const [{ runs }] = await select<{ runs: string }>(
    engine,
    `SELECT count() AS runs FROM ${LIVE_RUNS} AND run_id IN (SELECT run_id FROM ${ALL_RUNS} AND status = 'unknown')
    AND status = 'unknown' AND ${conditions.join(" AND ")}`,
    { ...paramsOf(project, search), unanalysed: UNANALYSED },
  );
  return Number(runs);
}

/** How many runs may have matched a search of steps before an erasure. What is gone cannot rule a run out. */
async function countErasedRuns(
  { engine, project }: Scope,
  search: StepSearch,
  readsContent = search.text !== undefined || search.resource !== undefined,
): Promise<number> {
  const { since, until, run } = search;
  const lostEnough = `erased NOT IN (''${readsContent ? "" : ", 'content'"})`;
  const unlessRootless = (condition: string): string => `(erased = 'root' OR ${condition})`;
  const conditions = [
    lostEnough,
    run !== undefined && "run_id = {run:String}",
    // Whatever was erased had happened by the time that it was received.
    since !== undefined && "greatest(ended_at, if(erased = 'root', received_at, 0)) >= {since:UInt64}",
    until !== undefined && unlessRootless("listed_at < {until:UInt64}"),
    ...(["service", "agent", "task"] as const).map(
      (owner) => search[owner] !== undefined && unlessRootless(`${owner} IN ('', {${owner}:String})`),
    ),
  ].filter(Boolean);
  // Few runs are erased, and the condition on the key spares FINAL the others.
  const [{ runs }] = await select<{ runs: string }>(
    engine,
    `SELECT count() AS runs FROM ${LIVE_RUNS} AND run_id IN (SELECT run_id FROM ${ALL_RUNS} AND ${lostEnough})
    AND ${conditions.join(" AND ")}`,
    paramsOf(project, search),
  );
  return Number(runs);
}
