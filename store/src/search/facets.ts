import { Facet, type Facets, type RunSearch } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { bucketsOf, type Extent, extentOf } from "./buckets.ts";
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

export async function countFacets({ engine, project }: Scope, search: RunSearch): Promise<Facets> {
  const params = paramsOf(project, search);
  // All are counted in one pass, over the runs that meet the filters which no facet ignores.
  const { status, service, agent, task, tool, finding, ...shared } = search;
  const chosen = { status, service, agent, task, tool, finding };
  const counts = Facet.options.map(
    (facet) =>
      `${commonest(VALUES[facet], MOST_VALUES + 1, runConditions({ ...chosen, [facet]: undefined }))} AS of_${facet}`,
  );
  const [found] = await select<Record<`of_${Facet}`, Pairs> & { extent: Extent }>(
    engine,
    `SELECT ${counts}, ${extentOf("listed_at", runConditions(chosen))} AS extent FROM ${matchingRuns(shared)}`,
    params,
  );
  const { spans, index } = bucketsOf("listed_at", found.extent, params);
  const filled =
    spans.length === 0
      ? []
      : await select<{ bucket: number; runs: number; failed: number }>(
          engine,
          `SELECT toUInt32(${index}) AS bucket, toUInt32(count()) AS runs, toUInt32(countIf(status = 'failed')) AS failed
          FROM ${matchingRuns(search)} GROUP BY bucket`,
          params,
        );
  const facets = Facet.options.map((facet) => [
    facet,
    tally(found[`of_${facet}`])
      .filter(({ value }) => value !== "")
      .slice(0, MOST_VALUES),
  ]);
  return {
    total: filled.reduce((sum, { runs }) => sum + runs, 0),
    facets: Object.fromEntries(facets),
    histogram: spans.map((span, at) => {
      const { runs = 0, failed = 0 } = filled.find(({ bucket }) => bucket === at) ?? {};
      return { ...span, runs, failed };
    }),
  };
}
