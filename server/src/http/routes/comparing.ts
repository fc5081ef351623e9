import { comparisonOf, scorecardOf, survivalOf } from "@headwater/analyzer";
import { CohortFilter, Cohorts, Comparison, ComparisonQuery, Diff, Scorecard, Survival } from "@headwater/model";
import { jsonRoute, type Route } from "../route.ts";

export const COMPARING_ROUTES: Route[] = [
  jsonRoute({
    name: "getDiff",
    method: "get",
    path: "/api/v1/runs/{id}/diff/{other}",
    scope: "read",
    summary: "Two runs' steps side by side, and where they part.",
    gives: Diff,
    async answer({ service, params }) {
      const other = JSON.parse(new TextDecoder().decode(await service.ask(params.other, { ask: "outline" })));
      return service.ask(params.id, { ask: "diff", other });
    },
  }),
  jsonRoute({
    name: "listCohorts",
    method: "get",
    path: "/api/ui/cohorts",
    scope: "read",
    summary: "The models, services, versions and agents that runs have.",
    query: CohortFilter,
    gives: Cohorts,
    answer: async ({ service, query }) => (await service.cohorts()).values(query),
  }),
  jsonRoute({
    name: "compareCohorts",
    method: "get",
    path: "/api/v1/compare",
    scope: "read",
    summary: "Two cohorts on the tasks that both ran.",
    query: ComparisonQuery,
    gives: Comparison,
    answer: async ({ service, query }) => comparisonOf(query, await (await service.cohorts()).matchTasks(query)),
  }),
  jsonRoute({
    name: "getSurvival",
    method: "get",
    path: "/api/v1/survival",
    scope: "read",
    summary: "How many steps runs last before an unrecovered error, and what goes with failure.",
    query: CohortFilter,
    gives: Survival,
    answer: async ({ service, query }) => survivalOf(await (await service.cohorts()).survivalCounts(query)),
  }),
  jsonRoute({
    name: "getScorecard",
    method: "get",
    path: "/api/v1/scorecard",
    scope: "read",
    summary: "Each agent's rates and capabilities, with their counts.",
    query: CohortFilter,
    gives: Scorecard,
    answer: async ({ service, query }) => scorecardOf(await (await service.cohorts()).agentTotals(query)),
  }),
];
