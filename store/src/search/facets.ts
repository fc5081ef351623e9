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
};

type Counts = Record<`of_${Facet}`, Pairs> & { grid: Grid; runs: number[]; failed: number[] };

export async function countFacets({ engine, project }: Scope, search: RunSearch): Promise<Facets> {
  const params = paramsOf(project, search);
  // All are counted in one pass, over the runs that meet the filters which no facet ignores.
  const { status, service, agent, task, tool, finding, ...shared } = search;
  const chosen = { status, service, agent, task, tool, finding };
  const counts = Facet.options.map(
    (facet) =>
      `${commonest(VALUES[facet], MOST_VALUES + 1, runConditions({ ...chosen, [facet]: undefined }))} AS of_${facet}`,
  );
  const isChosen = runConditions(chosen);
  const inBuckets = (condition: string): string =>
    `CAST(arrayReduce('countResample(0, ${MOST_BUCKETS}, 1)',
      arrayMap(time -> ${bucketOf("time")}, groupArrayIf(listed_at, ${condition}))) AS Array(UInt32))`;
  const [{ grid, runs, failed, ...found }] = await select<Counts>(
    engine,
    `SELECT ${counts}, ${gridOf("listed_at", params, isChosen)}, ${inBuckets(isChosen)} AS runs,
      ${inBuckets(`${isChosen} AND status = 'failed'`)} AS failed
    FROM ${matchingRuns(shared)}`,
    params,
  );
  const facets = Facet.options.map((facet) => [
    facet,
    tally(found[`of_${facet}`])
      .filter(({ value }) => value !== "")
      .slice(0, MOST_VALUES),
  ]);
  const total = runs.reduce((sum, count) => sum + count, 0);
  return {
    total,
    facets: Object.fromEntries(facets),
    histogram: total === 0 ? [] : bucketsIn(grid).map((span, at) => ({ ...span, runs: runs[at], failed: failed[at] })),
  };
}
