// Other runs of a task, as evidence of where a failed one went wrong. A summary is stored with the evidence that it had.
import { MOST_TRIALS, type RunSummary, type Spectrum } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";
import { ALL_RUNS, LIVE_RUNS } from "./derived-tables.ts";

/** A run with more is no evidence. This bounds what is sent to the analysis. */
export const MOST_TRAITS = 10_000;
/** It is first tried without FINAL, which would read every run's traits. */
const IS_TRIAL = "task = {task:String} AND service = {service:String} AND agent = {agent:String}";
const IS_EVIDENCE = `mapContains(measures, 'passed') AND length(traits) <= ${MOST_TRAITS}`;

export type Attempt = Pick<RunSummary, "id" | "task" | "service" | "agent">;

/** The other runs of a task by the same agent. It is empty unless one of them passed. */
export async function spectrumFor({ engine, project }: Scope, attempt: Attempt): Promise<Spectrum> {
  const [runId, task, service, agent] = [attempt.id, attempt.task, attempt.service, attempt.agent].map((text = "") =>
    text.toWellFormed(),
  );
  // The empty trait stands for the run itself, and sorts first.
  const [all, ...traits] = await select<{ trait: string; passed: number; failed: number }>(
    engine,
    `SELECT trait, sum(pass) AS passed, sum(1 - pass) AS failed FROM (
      SELECT traits, measures['passed'] AS pass FROM ${LIVE_RUNS} AND run_id != {runId:String}
        AND run_id IN (SELECT run_id FROM ${ALL_RUNS} AND ${IS_TRIAL}) AND ${IS_TRIAL} AND ${IS_EVIDENCE}
      ORDER BY listed_at DESC, run_id LIMIT ${MOST_TRIALS} BY pass
    ) ARRAY JOIN arrayPushFront(traits, '') AS trait GROUP BY trait ORDER BY trait`,
    { project, runId, task, service, agent },
  );
  if (!all?.passed) return { passed: 0, failed: 0, traits: [] };
  return {
    passed: all.passed,
    failed: all.failed,
    traits: traits.map(({ trait, passed, failed }) => [trait, passed, failed]),
  };
}

/**
 * The part that bears on a run with these traits: they, and the counts of effects, which alone hold a space.
 * The rest are digests of other runs' values, and must not outlast those runs' erasure.
 */
export function bearingOn(own: string[], spectrum: Spectrum): Spectrum {
  const has = new Set(own);
  // The first is blanked and kept, since a spectrum with no traits says that the other runs did nothing.
  const traits = spectrum.traits.flatMap(([trait, ...counts], at): Spectrum["traits"] =>
    has.has(trait) || trait.includes(" ") ? [[trait, ...counts]] : at === 0 ? [["", ...counts]] : [],
  );
  return { ...spectrum, traits };
}

/** Failed runs whose task now has twice or half the passing or failing runs that their summaries went by. */
export async function runsWithOldEvidence({ engine, project }: Scope, tasks?: string[]): Promise<string[]> {
  const differs = (now: string, name: string): string => {
    const then = `JSONExtractUInt(spectrum, '${name}')`;
    return `(${now} != ${then} AND greatest(${now}, ${then}) >= 2 * least(${now}, ${then}))`;
  };
  const sql = (ofTask: string): string => `SELECT run_id FROM (
      SELECT run_id, spectrum, (${IS_EVIDENCE}) AS counts, measures['passed'] AS pass,
        least(${MOST_TRIALS}, countIf(counts AND pass = 1) OVER trials) AS passed,
        least(${MOST_TRIALS}, countIf(counts AND pass = 0) OVER trials - counts) AS failed
      FROM ${LIVE_RUNS} AND run_id IN (SELECT run_id FROM ${ALL_RUNS} AND ${ofTask}) AND ${ofTask}
      WINDOW trials AS (PARTITION BY task, service, agent)
    ) WHERE spectrum != '' AND (${differs("passed", "passed")} OR (passed > 0 AND ${differs("failed", "failed")}))`;
  const rows = await (tasks
    ? inPieces(tasks, (some) => select<Row>(engine, sql("task IN {some:Array(String)}"), { project, some }))
    : select<Row>(engine, sql("task != ''"), { project }));
  return rows.map((row) => row.run_id);
}

type Row = { run_id: string };
