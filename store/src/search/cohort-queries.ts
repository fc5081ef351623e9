// Figures over many runs. ClickHouse does the adding up, so each reply grows with tasks, steps or agents, not runs.
import {
  type AgentTotals,
  type CohortFilter,
  CohortKey,
  type Cohorts,
  type ComparisonQuery,
  HorizonPart,
  InputError,
  listed,
  type MatchedSide,
  type MatchedTasks,
  oneLine,
  runHandle,
  type SurvivalCounts,
  type Totals,
} from "@headwater/model";
import { type Params, type Scope, select } from "../engine/engine.ts";
import { matchingRuns, paramsOf } from "./conditions.ts";

export interface CohortQueries {
  values(filter: CohortFilter): Promise<Cohorts>;
  matchTasks(query: ComparisonQuery): Promise<MatchedTasks>;
  survivalCounts(filter: CohortFilter): Promise<SurvivalCounts>;
  agentTotals(filter: CohortFilter): Promise<AgentTotals[]>;
}

/** Selects from `cohort`: the analysed runs that meet a filter. */
type Ask = <Row>(sql: string, params?: Params) => Promise<Row[]>;

const VALUES_SHOWN = 200;
/** The values that a run has for each key. It may have called several models. */
const VALUES: Record<CohortKey, string> = {
  model: "models",
  service: "[service]",
  version: "[version]",
  agent: "[agent]",
};
const RUNS = "toUInt32(count())";
const JUDGED = "mapContains(measures, 'passed')";
const CAN_BE_PAIRED = `task != '' AND ${JUDGED}`;
const TOTALS = "sumMap(CAST(measures, 'Map(String, Float64)'))";

export function cohortQueries(scope: Scope): CohortQueries {
  return {
    values: async (filter) => values(within(scope, filter)),
    matchTasks: async (query) => matchTasks(within(scope, query), within(scope, {}), query),
    survivalCounts: async (filter) => survivalCounts(within(scope, filter)),
    agentTotals: async (filter) => agentTotals(within(scope, filter)),
  };
}

function within({ engine, project }: Scope, filter: CohortFilter): Ask {
  const bound = paramsOf(project, filter);
  const cohort = `WITH cohort AS (SELECT * FROM ${matchingRuns(filter)} AND mapContains(measures, 'steps'))`;
  return (sql, params) => select(engine, `${cohort} ${sql}`, { ...bound, ...params });
}

function valuesOf(ask: Ask, key: CohortKey, condition = "1"): Promise<Cohorts[CohortKey]> {
  return ask(`SELECT arrayJoin(${VALUES[key]}) AS value, ${RUNS} AS runs FROM cohort WHERE value != '' AND ${condition}
    GROUP BY value ORDER BY runs DESC, value LIMIT ${VALUES_SHOWN}`);
}

async function values(ask: Ask): Promise<Cohorts> {
  return Object.fromEntries(
    await Promise.all(CohortKey.options.map(async (key) => [key, await valuesOf(ask, key, CAN_BE_PAIRED)])),
  );
}

async function matchTasks(ask: Ask, askOfAll: Ask, query: ComparisonQuery): Promise<MatchedTasks> {
  const { by } = query;
  if (query.a === query.b) throw new InputError(`Give two different values of ${by} to compare.`);
  const params = { a: query.a.toWellFormed(), b: query.b.toWellFormed() };
  const [inA, inB] = ["a", "b"].map((side) => `has(${VALUES[by]}, {${side}:String})`);
  const sizes = `SELECT toUInt32(countIf(${inA})) AS a, toUInt32(countIf(${inB})) AS b FROM cohort`;
  const [runs] = await ask<MatchedTasks["runs"]>(sizes, params);
  // A cohort that the filters have emptied is no mistake of whoever asks.
  const [anywhere] = runs.a > 0 && runs.b > 0 ? [runs] : await askOfAll<MatchedTasks["runs"]>(sizes, params);
  const absent = (["a", "b"] as const).find((side) => anywhere[side] === 0);
  if (absent) {
    const known = (await valuesOf(askOfAll, by)).map(({ value }) => `"${oneLine(value, 60)}"`);
    const others = known.length > 0 ? `The runs have ${listed(known, 10)}.` : `None records its ${by}.`;
    throw new InputError(`No run has the ${by} "${oneLine(query[absent], 60)}". ${others}`);
  }
  const known = (name: string): string => `if(mapContains(measures, '${name}'), measures['${name}'], NULL)`;
  // A run that called both models belongs to neither cohort.
  const sides = await ask<
    MatchedSide & { task: string; isB: boolean } & Record<"worst" | "best", [id: string, traceId: string]>
  >(
    `SELECT task, toBool(${inB}) AS isB, ${RUNS} AS runs, sum(measures['passed']) AS passed, avg(measures['steps']) AS steps,
      avg(${known("costUsd")}) AS costUsd, toUInt32(count(${known("costUsd")})) AS priced,
      avg(${known("durationMs")}) AS durationMs,
      argMin([run_id, trace_ids[1]], (measures['passed'], run_id)) AS worst,
      argMin([run_id, trace_ids[1]], (-measures['passed'], run_id)) AS best
    FROM cohort WHERE ${CAN_BE_PAIRED} AND ${inA} != ${inB}
    GROUP BY task, isB QUALIFY count() OVER (PARTITION BY task) = 2 ORDER BY task, isB`,
    params,
  );
  const figures = sides.map(({ task: _task, isB: _isB, worst, best, ...side }) => ({
    ...side,
    passing: side.passed > 0 ? runHandle({ id: best[0], traceId: best[1] }) : undefined,
    failing: side.passed < side.runs ? runHandle({ id: worst[0], traceId: worst[1] }) : undefined,
  }));
  return {
    runs,
    tasks: sides.flatMap(({ task, isB }, at) => (isB ? { task, a: figures[at - 1], b: figures[at] } : [])),
  };
}

async function survivalCounts(ask: Ask): Promise<SurvivalCounts> {
  const [[{ totals }], endings, progress, buckets] = await Promise.all([
    ask<{ totals: Totals }>(`SELECT ${TOTALS} AS totals FROM cohort`),
    ask<SurvivalCounts["endings"][number]>(
      `SELECT measures['stepsAtRisk'] AS step, sum(measures['metError']) AS errors, count() - errors AS censored
      FROM cohort GROUP BY step ORDER BY step`,
    ),
    ask<SurvivalCounts["progress"][number]>(
      `SELECT point.step AS step, sum(point.gain) AS gain FROM cohort ARRAY JOIN progress AS point GROUP BY step ORDER BY step`,
    ),
    ask<SurvivalCounts["buckets"][number]>(
      `SELECT part, if(measures[part] = 0, 0, exp2(greatest(0, ceil(log2(measures[part]))))) AS upTo,
        sum(measures['passed']) AS passed, ${RUNS} AS runs
      FROM cohort ARRAY JOIN {parts:Array(String)} AS part WHERE ${JUDGED} AND mapContains(measures, part)
      GROUP BY part, upTo ORDER BY part, upTo`,
      { parts: HorizonPart.options },
    ),
  ]);
  return { totals, endings, progress, buckets };
}

async function agentTotals(ask: Ask): Promise<AgentTotals[]> {
  const [agents, learning] = await Promise.all([
    ask<AgentTotals>(`SELECT service, agent, ${RUNS} AS runs, ${TOTALS} AS totals, toUInt32(count() OVER ()) AS agents FROM cohort
      GROUP BY service, agent ORDER BY runs DESC, service, agent LIMIT ${VALUES_SHOWN}`),
    // The halves are of one size. Only runs with real times have an order.
    ask<Omit<AgentTotals, "runs" | "agents">>(
      `SELECT service, agent, map('learning', toFloat64(countIf(later < earlier)), 'learning/of', toFloat64(count())) AS totals FROM (
        SELECT service, agent, incident, countIf(2 * place <= total) AS earlier, countIf(2 * (place - 1) >= total) AS later FROM (
          SELECT service, agent, incident, clear_cause AS clear,
            row_number() OVER (PARTITION BY service, agent ORDER BY listed_at, run_id) AS place,
            count() OVER (PARTITION BY service, agent) AS total
          FROM cohort WHERE ${JUDGED} AND mapContains(measures, 'durationMs')
        ) WHERE clear GROUP BY service, agent, incident
      ) WHERE earlier > 0 GROUP BY service, agent`,
    ),
  ]);
  return agents.map((row) => {
    const learnt = learning.find(({ service, agent }) => service === row.service && agent === row.agent);
    return { ...row, totals: { ...row.totals, ...learnt?.totals } };
  });
}
