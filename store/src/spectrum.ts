import { MOST_TRIALS, type Spectrum } from "@headwater/model";
import { ALL_RUNS, LIVE_RUNS } from "./derived-tables.ts";
import { type Scope, select } from "./engine.ts";

/** This bounds what is sent to the analysis. */
const MOST_TRAITS = 10_000;
/** It is first tried without FINAL, which would read every run's traits. */
const IS_TRIAL = "task = {task:String} AND service = {service:String} AND agent = {agent:String}";

/** The other runs of a failed run's task by the same agent. Undefined unless one of them passed. */
export async function spectrumFor({ engine, project }: Scope, runId: string): Promise<Spectrum | undefined> {
  const params = { project, runId: runId.toWellFormed() };
  const [own] = await select<{ task: string; service: string; agent: string }>(
    engine,
    `SELECT task, service, agent FROM ${LIVE_RUNS} AND run_id = {runId:String} AND task != '' AND incident != ''`,
    params,
  );
  if (!own) return undefined;
  // The empty trait stands for the run itself, and sorts first.
  const [all, ...traits] = await select<{ trait: string; passed: number; failed: number }>(
    engine,
    `SELECT trait, sum(pass) AS passed, sum(1 - pass) AS failed FROM (
      SELECT traits, measures['passed'] AS pass FROM ${LIVE_RUNS} AND run_id != {runId:String}
        AND run_id IN (SELECT run_id FROM ${ALL_RUNS} AND ${IS_TRIAL}) AND ${IS_TRIAL}
        AND mapContains(measures, 'passed') AND length(traits) <= ${MOST_TRAITS}
      ORDER BY listed_at DESC, run_id LIMIT ${MOST_TRIALS} BY pass
    ) ARRAY JOIN arrayPushFront(traits, '') AS trait GROUP BY trait ORDER BY trait`,
    { ...params, ...own },
  );
  if (!all?.passed) return undefined;
  return {
    passed: all.passed,
    failed: all.failed,
    traits: traits.map(({ trait, passed, failed }) => [trait, passed, failed]),
  };
}
