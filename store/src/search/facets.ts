import { Facet, type Facets, type RunSearch } from "@headwater/model";
import { LIVE_FINDINGS, LIVE_STEPS } from "../derived-tables.ts";
import { type Scope, select } from "../engine.ts";
import { bucketsOf } from "./buckets.ts";
import { matchingRuns, paramsOf } from "./conditions.ts";

const MOST_VALUES = 20;

/** For facets that are not a column of `runs`: the column, and the rows that have it. */
const OF_OTHER_TABLES: Partial<Record<Facet, [string, string]>> = {
  tool: ["name", `${LIVE_STEPS} AND kind IN ('tool', 'validation')`],
  finding: ["rule", LIVE_FINDINGS],
};

export async function countFacets({ engine, project }: Scope, search: RunSearch): Promise<Facets> {
  const params = paramsOf(project, search);
  const counts = await select<{ facet: Facet; value: string; runs: number }>(
    engine,
    `SELECT * FROM (${Facet.options.map((facet) => facetCounts(facet, search)).join(" UNION ALL ")})
    ORDER BY facet, runs DESC, value LIMIT ${MOST_VALUES} BY facet`,
    params,
  );
  const { spans, index } = await bucketsOf(engine, "listed_at", matchingRuns(search), params);
  const filled = await select<{ bucket: number; runs: number; failed: number }>(
    engine,
    `SELECT toUInt32(${index}) AS bucket, toUInt32(count()) AS runs, toUInt32(countIf(status = 'failed')) AS failed
    FROM ${matchingRuns(search)} GROUP BY bucket`,
    params,
  );
  const tally = (facet: Facet): Facets["facets"][Facet] =>
    counts.filter((row) => row.facet === facet).map(({ value, runs }) => ({ value, runs }));
  return {
    total: filled.reduce((sum, { runs }) => sum + runs, 0),
    facets: Object.fromEntries(Facet.options.map((facet) => [facet, tally(facet)])) as Facets["facets"],
    histogram: spans.map((span, at) => {
      const { runs = 0, failed = 0 } = filled.find(({ bucket }) => bucket === at) ?? {};
      return { ...span, runs, failed };
    }),
  };
}

function facetCounts(facet: Facet, search: RunSearch): string {
  const runs = matchingRuns({ ...search, [facet]: undefined });
  const [column, rows] = OF_OTHER_TABLES[facet] ?? [facet];
  return `SELECT '${facet}' AS facet, CAST(${column} AS String) AS value, toUInt32(uniqExact(edition)) AS runs
    FROM ${rows ? `${rows} AND edition IN (SELECT edition FROM ${runs})` : runs} AND value != '' GROUP BY value`;
}
