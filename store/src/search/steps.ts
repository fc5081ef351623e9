import type { FoundStep, RunSummary, StepFilter, StepPage, UnseenRuns } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";
import { STORED_STEP, type StoredStep, stepSummary } from "../runs/step-rows.ts";
import { matchingSteps, paramsOf, reachOf } from "./conditions.ts";
import { type Order, readPage } from "./page.ts";
import type { WindowSizes } from "./windows.ts";

export interface StepRow {
  run_id: string;
  stored: StoredStep;
}

/** Steps of one run that share a time go latest first, as all others do. */
const ORDER: Order = ["at", "run_id", "-toInt64(step)"];

export async function listSteps(
  scope: Scope,
  { limit, cursor, ...search }: StepFilter,
  sizes?: WindowSizes,
): Promise<Omit<StepPage, keyof UnseenRuns>> {
  const { since, until, service, agent, task } = search;
  const { rows, ...page } = await readPage<StepRow>(
    scope.engine,
    {
      columns: `run_id, ${STORED_STEP} AS stored`,
      from: (times) => matchingSteps(search, times),
      order: ORDER,
      reach: reachOf({ since, until, service, agent, task }, search),
      sizes,
    },
    paramsOf(scope.project, search),
    { limit, cursor },
  );
  return { steps: await withRuns(scope, rows), ...page };
}

export async function withRuns({ engine, project }: Scope, rows: StepRow[]): Promise<FoundStep[]> {
  const sql = `SELECT run_id, summary FROM runs FINAL
    WHERE project = {project:String} AND run_id IN {ids:Array(String)} AND NOT retired`;
  const runIds = [...new Set(rows.map((row) => row.run_id))];
  const found = await inPieces(runIds, (ids) =>
    select<{ run_id: string; summary: string }>(engine, sql, { project, ids }),
  );
  const runs = new Map(found.map((row): [string, RunSummary] => [row.run_id, JSON.parse(row.summary)]));
  return rows.map(({ run_id: id, stored }) => {
    // A run may be retired between the two queries.
    const { name = id, service, agent, traceIds = [] } = runs.get(id) ?? {};
    return { run: { id, traceId: traceIds[0] ?? "", name, service, agent }, ...stepSummary(stored) };
  });
}
