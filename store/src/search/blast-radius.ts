import { type BlastQuery, type BlastRadius, InputError, searchForm, type UnseenRuns } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { ALL_STEPS, LIVE_RUNS } from "../runs/derived-tables.ts";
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
import { followOnward, RUN_COLUMNS, type RunRow, spreadIn } from "./spread.ts";

type AtVersion = (column: string) => string;

/** What makes a step a consumer. `atVersion` makes a test of the column that holds the version. */
const CONSUMES = {
  resource: (atVersion, { resource }) =>
    `${touches(resource)} AND arrayExists((id, seen, written) -> NOT written AND ${isResource(resource)} AND ${atVersion("seen")},
      resources, resource_versions, resource_written)`,
  tool: (atVersion) => `${IS_TOOL} AND ${atVersion("version")}`,
  value: () => "hasAny(used, {spellings:Array(String)})",
  lease: () => "lease = {lease:String} AND kind != 'lease'",
  incident: () => `(run_id, event) IN (SELECT run_id, arrayJoin(flagged[indexOf(incidents, {incident:String})])
    FROM ${LIVE_RUNS} AND has(incidents, {incident:String}))`,
} satisfies Record<string, (atVersion: AtVersion, query: BlastQuery) => string>;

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

  const { rows, total, nextCursor } = await readPage<RunRow>(
    engine,
    {
      // With no `reach`, since how many runs were touched is the answer.
      columns: RUN_COLUMNS,
      from: (times) => `${matchingRuns(owners, times)} AND ${hasStep(stepsOfRuns(times ? [times] : []), known)}`,
      order: RUN_ORDER,
    },
    params,
    { limit, cursor },
  );
  const spreads = await spreadIn(scope, rows, known, params);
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
    runs: spreads.map(({ touched }) => touched),
    ...(await followOnward(scope, spreads)),
    unversioned: Number(unversioned[0]?.total ?? 0),
    total,
    nextCursor,
  };
}

function subjectOf(query: BlastQuery): keyof typeof CONSUMES {
  const [subject, ...others] = (Object.keys(CONSUMES) as (keyof typeof CONSUMES)[]).filter((name) => query[name]);
  if (!subject || others.length > 0)
    throw new InputError("Give exactly one of resource, value, tool, lease and incident.");
  if (query.version !== undefined && subject !== "resource" && subject !== "tool") {
    throw new InputError(`A version goes with a resource or a tool, and not with this ${subject}.`);
  }
  return subject;
}
