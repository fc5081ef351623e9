import { Facet, type Facets, type RunSearch } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { bucketOf, bucketsIn, type Grid, gridOf, MOST_BUCKETS } from "./buckets.ts";
import { matchingRuns, paramsOf, runConditions } from "./conditions.ts";
import { commonest, type Pairs, tally } from "./tallies.ts";

const MOST_VALUES = 20;

/** The values that a run has. */
const VALUES: Record<Facet, string> = {
  status: "[status]",
  service: "[service]",
  agent: "[agent]",
  task: "[task]",
  tool: "tools",
  finding: "findings",
  model: "models",
  user: "[user]",
  version: "[version]",
};

/** How many runs started in each bucket, and how many ended. */
type Turnover = [started: number[], ended: number[]];
type Counts = Record<`of_${Facet}`, Pairs> & { grid: Grid } & Record<"runs" | "failed", Turnover>;

export async function countFacets({ engine, project }: Scope, search: RunSearch): Promise<Facets> {
  const params = paramsOf(project, search);
  // All are counted in one pass, over the runs that meet the filters which no facet ignores.
  const { status, service, agent, task, tool, finding, model, user, version, ...shared } = search;
  const chosen = { status, service, agent, task, tool, finding, model, user, version };
  const counts = Facet.options.map(
    (facet) =>
      `${commonest(VALUES[facet], MOST_VALUES + 1, runConditions({ ...chosen, [facet]: undefined }))} AS of_${facet}`,
  );
  const isChosen = runConditions(chosen);
  const inBuckets = (time: string, condition: string): string =>
    `CAST(arrayReduce('countResample(0, ${MOST_BUCKETS}, 1)',
      arrayMap(time -> ${bucketOf("time")}, groupArrayIf(${time}, ${condition}))) AS Array(UInt32))`;
  const turnover = (condition: string): string =>
    `[${inBuckets("listed_at", condition)}, ${inBuckets("greatest(listed_at, ended_at)", condition)}]`;
  const [{ grid, runs, failed, ...found }] = await select<Counts>(
    engine,
    `SELECT ${counts}, ${gridOf("listed_at", params, isChosen)}, ${turnover(isChosen)} AS runs,
      ${turnover(`${isChosen} AND status = 'failed'`)} AS failed
    FROM ${matchingRuns(shared)}`,
    params,
  );
  const facets = Facet.options.map((facet) => [
    facet,
    tally(found[`of_${facet}`])
      .filter(({ value }) => value !== "")
      .slice(0, MOST_VALUES),
  ]);
  const total = sum(runs[0]);
  return {
    total,
    facets: Object.fromEntries(facets),
    histogram: (total === 0 ? [] : bucketsIn(grid)).map((span, at) => ({
      ...span,
      runs: runs[0][at],
      failed: failed[0][at],
      ongoing: { runs: ongoingAt(at, runs), failed: ongoingAt(at, failed) },
    })),
  };
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const ongoingAt = (at: number, [started, ended]: Turnover): number =>
  sum(started.slice(0, at)) - sum(ended.slice(0, at));
