import { type BlastQuery, type BlastRadius, InputError, searchForm, type TouchedRun } from "@headwater/model";
import { LIVE_RUNS } from "../derived-tables.ts";
import { type Scope, select } from "../engine.ts";
import { IS_RESOURCE, IS_TOOL, matchingSteps, paramsOf } from "./conditions.ts";
import { readPage } from "./page.ts";
import { RUN_ORDER } from "./runs.ts";

/** What makes a step a consumer. `atVersion` makes a test of the column that holds the version. */
const CONSUMES = {
  resource: (atVersion) => `arrayExists(resource -> ${IS_RESOURCE} AND ${atVersion("resource.version")}, reads)`,
  tool: (atVersion) => `${IS_TOOL} AND ${atVersion("version")}`,
  value: () => "hasAny(used, {spellings:Array(String)})",
  lease: () => "lease = {lease:String} AND kind != 'lease'",
} satisfies Record<string, (atVersion: (column: string) => string) => string>;

/** Its number, the steps that it depends on, whether it is a consumer, and for a consumer or an effect, its summary. */
type Step = [step: number, causes: number[], consumes: number, summary: string];

/** `spellings` are the forms that the query's value may have been stored in. */
export async function findBlastRadius(scope: Scope, query: BlastQuery, spellings: string[]): Promise<BlastRadius> {
  const { engine, project } = scope;
  const { limit, cursor, since, until, service, agent, task, version } = query;
  const consumes = CONSUMES[subjectOf(query)];
  const params = { ...paramsOf(project, query), spellings: spellings.map(searchForm) };
  const consumers = (atVersion: (column: string) => string): string =>
    `${matchingSteps({ since, until, service, agent, task })} AND ${consumes(atVersion)}`;
  const known = consumers((column) => (version === undefined ? "1" : `${column} = {version:String}`));

  const { rows, ...page } = await readPage<{ summary: string; run_id: string; edition: string }>(
    engine,
    {
      columns: "summary, run_id, edition",
      from: `${LIVE_RUNS} AND edition IN (SELECT edition FROM ${known})`,
      order: RUN_ORDER,
    },
    params,
    { limit, cursor },
  );
  const onPage = "run_id IN {runIds:Array(String)} AND edition IN {editions:Array(UUID)}";
  const graphs = await select<{ run_id: string; graph: Step[] }>(
    engine,
    `WITH (run_id, step) IN (SELECT run_id, step FROM ${known} AND ${onPage}) AS consumes
    SELECT run_id, groupArray((step, causes, consumes, if(consumes OR effect, summary, ''))) AS graph
    FROM steps WHERE project = {project:String} AND ${onPage} GROUP BY run_id`,
    { ...params, runIds: rows.map((row) => row.run_id), editions: rows.map((row) => row.edition) },
  );
  const graphOf = new Map(graphs.map((row) => [row.run_id, row.graph]));
  const unversioned =
    version === undefined
      ? []
      : await select<{ runs: string }>(
          engine,
          `SELECT uniqExact(edition) AS runs FROM ${consumers((column) => `${column} = ''`)}
          AND edition NOT IN (SELECT edition FROM ${known})`,
          params,
        );
  return {
    runs: rows.map((row) => ({ run: JSON.parse(row.summary), ...spread(graphOf.get(row.run_id) ?? []) })),
    unversioned: Number(unversioned[0]?.runs ?? 0),
    ...page,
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
  for (const [number, causes, consumes, summary] of steps.sort(([a], [b]) => a - b)) {
    const consumer = consumes ? number : causes.map((cause) => consumerBehind.get(cause)).find(Boolean);
    if (consumer) consumerBehind.set(number, consumer);
    if (summary === "" || consumerBehind.size === 0) continue;
    const step = JSON.parse(summary);
    if (consumes) touched.consumers.push(step);
    if (step.effect && consumer) touched.dependentEffects.push({ ...step, consumer });
    else if (step.effect) touched.laterEffects.push(step);
  }
  return touched;
}
