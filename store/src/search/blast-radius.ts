import {
  type BlastQuery,
  type BlastRadius,
  InputError,
  searchForm,
  type TouchedRun,
  type UnseenRuns,
} from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { ALL_STEPS } from "../runs/derived-tables.ts";
import { STORED_STEP, type StoredStep, stepSummary } from "../runs/step-rows.ts";
import {
  hasStep,
  IS_TOOL,
  isResource,
  matchingRuns,
  paramsOf,
  stepConditions,
  stepsOfRuns,
  touches,
} from "./conditions.ts";
import { readPage } from "./page.ts";
import { RUN_ORDER } from "./runs.ts";

type AtVersion = (column: string) => string;

/** What makes a step a consumer. `atVersion` makes a test of the column that holds the version. */
const CONSUMES = {
  resource: (atVersion, { resource }) =>
    `${touches(resource)} AND arrayExists((id, seen, written) -> NOT written AND ${isResource(resource)} AND ${atVersion("seen")},
      resources, resource_versions, resource_written)`,
  tool: (atVersion) => `${IS_TOOL} AND ${atVersion("version")}`,
  value: () => "hasAny(used, {spellings:Array(String)})",
  lease: () => "lease = {lease:String} AND kind != 'lease'",
} satisfies Record<string, (atVersion: AtVersion, query: BlastQuery) => string>;

/** Its number, the steps that it depends on, whether it is a consumer, and for a consumer or an effect, the rest. */
type Step = [step: number, causes: number[], consumes: number, shown: [StoredStep] | []];

/** `spellings` are the forms that the query's value may have been stored in. */
export async function findBlastRadius(
  scope: Scope,
  query: BlastQuery,
  spellings: string[],
): Promise<Omit<BlastRadius, keyof UnseenRuns>> {
  const { engine, project } = scope;
  const { limit, cursor, since, until, service, agent, task, version } = query;
  const subject = subjectOf(query);
  const params = { ...paramsOf(project, query), spellings: spellings.map(searchForm) };
  const consumes = (atVersion: AtVersion): string =>
    `${stepConditions({ since, until })} AND ${CONSUMES[subject](atVersion, query)}`;
  const known = consumes((column) => (version === undefined ? "1" : `${column} = {version:String}`));
  const owners = { service, agent, task };

  const { rows, total, nextCursor } = await readPage<{
    summary: string;
    edition: string;
    run_id: string;
    step_hours: number[];
  }>(
    engine,
    {
      // With no `reach`, since how many runs were touched is the answer.
      columns: "summary, run_id, edition, step_hours",
      from: (times) => `${matchingRuns(owners, times)} AND ${hasStep(stepsOfRuns(times ? [times] : []), known)}`,
      order: RUN_ORDER,
    },
    params,
    { limit, cursor },
  );
  const graphs = await select<{ run_id: string; graph: Step[] }>(
    engine,
    `WITH toUInt8(${known}) AS consumes
    SELECT run_id, groupArray((step, causes, consumes, if(consumes OR effect, [${STORED_STEP}], []))) AS graph
    FROM ${ALL_STEPS} AND hour IN CAST({hours:Array(String)} AS Array(UInt32)) AND run_id IN {runIds:Array(String)}
    AND edition IN {editions:Array(UUID)} GROUP BY run_id`,
    {
      ...params,
      hours: [...new Set(rows.flatMap((row) => row.step_hours))].map(String),
      runIds: rows.map((row) => row.run_id),
      editions: rows.map((row) => row.edition),
    },
  );
  const graphOf = new Map(graphs.map((row) => [row.run_id, row.graph]));
  const unversioned =
    version === undefined
      ? []
      : await select<{ total: string }>(
          engine,
          `SELECT count() AS total FROM ${matchingRuns(owners)} AND edition IN (
            SELECT edition FROM ${ALL_STEPS} AND ${consumes((column) => `${column} IN ('', {version:String})`)}
            GROUP BY edition HAVING NOT max(${known}))`,
          params,
        );
  return {
    runs: rows.map((row) => ({ run: JSON.parse(row.summary), ...spread(graphOf.get(row.run_id) ?? []) })),
    unversioned: Number(unversioned[0]?.total ?? 0),
    total,
    nextCursor,
  };
}

function subjectOf(query: BlastQuery): keyof typeof CONSUMES {
  const [subject, ...others] = (Object.keys(CONSUMES) as (keyof typeof CONSUMES)[]).filter((name) => query[name]);
  if (!subject || others.length > 0) throw new InputError("Give exactly one of resource, value, tool and lease.");
  if (query.version !== undefined && subject !== "resource" && subject !== "tool") {
    throw new InputError(`A version goes with a resource or a tool, and not with a ${subject}.`);
  }
  return subject;
}

/** Causes come before their consequences, so one pass in step order reaches all that depends on a consumer. */
function spread(steps: Step[]): Omit<TouchedRun, "run"> {
  const touched: Omit<TouchedRun, "run"> = { consumers: [], dependentEffects: [], laterEffects: [] };
  const consumerBehind = new Map<number, number>();
  for (const [number, causes, consumes, [shown]] of steps.sort(([a], [b]) => a - b)) {
    const consumer = consumes ? number : causes.map((cause) => consumerBehind.get(cause)).find(Boolean);
    if (consumer) consumerBehind.set(number, consumer);
    if (!shown || consumerBehind.size === 0) continue;
    const step = stepSummary(shown);
    if (consumes) touched.consumers.push(step);
    if (step.effect && consumer) touched.dependentEffects.push({ ...step, consumer });
    else if (step.effect) touched.laterEffects.push(step);
  }
  return touched;
}
