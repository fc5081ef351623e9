import { spellingsOf } from "@headwater/analyzer";
import {
  BlastQuery,
  BlastRadius,
  Facets,
  IncidentFilter,
  IncidentList,
  PAGING,
  ResourceEdges,
  RunSearch,
  STEP_CSV_HEADER,
  StepFilter,
  StepPage,
  StepSearch,
  stepCsvRow,
  unseenRunsCsv,
} from "@headwater/model";
import { z } from "zod";
import type { Service } from "../../service.ts";
import { parseQuery } from "../query.ts";
import { jsonRoute, type Route } from "../route.ts";
import { streamFile } from "../stream-reply.ts";

export const SEARCH_ROUTES: Route[] = [
  jsonRoute({
    name: "countFacets",
    method: "get",
    path: "/api/v1/facets",
    scope: "read",
    summary:
      "How many of the matching runs have each status, service, agent, task, tool and finding, and when they ran.",
    query: RunSearch,
    gives: Facets,
    answer: async ({ service, query }) => (await service.search()).facets(query),
  }),
  jsonRoute({
    name: "listSteps",
    method: "get",
    path: "/api/v1/steps",
    scope: "read",
    summary: "Steps across runs, newest first. With effect=true, the ledger of effects.",
    query: StepFilter,
    gives: StepPage,
    answer: async ({ service, query }) => (await service.search()).steps(query),
  }),
  {
    name: "exportSteps",
    method: "get",
    path: "/api/v1/steps.csv",
    scope: "read",
    summary: "All of those steps, as CSV for a spreadsheet.",
    query: StepSearch,
    gives: ["text/csv"],
    handler: (service, caller) => async (req, res) => {
      const filter = { ...parseQuery(StepSearch, req.query), limit: 1000 };
      const search = await service.search();
      // Read before the headers go, so that a bad filter is still a 400.
      let page = await search.steps(filter);
      // A filter's value can be text from a trace.
      await service.logAccess(caller, "export.steps", { filters: Object.keys(req.query) });
      async function* text(): AsyncGenerator<string> {
        yield STEP_CSV_HEADER + page.steps.map(stepCsvRow).join("");
        while (page.nextCursor !== null) {
          page = await search.steps({ ...filter, cursor: page.nextCursor });
          yield page.steps.map(stepCsvRow).join("");
        }
        yield unseenRunsCsv(page);
      }
      await streamFile(res.set("Cache-Control", "no-store"), "steps.csv", text());
    },
  },
  jsonRoute({
    name: "listIncidents",
    method: "get",
    path: "/api/v1/incidents",
    scope: "read",
    summary: "Failed runs, grouped by their cause.",
    query: IncidentFilter,
    gives: IncidentList,
    answer: async ({ service, query }) => (await service.search()).incidents(query),
  }),
  jsonRoute({
    name: "getBlastRadius",
    method: "get",
    path: "/api/v1/blast-radius",
    scope: "read",
    summary: "The runs that consumed a resource, value, tool or lease, and their effects that depend on it.",
    query: BlastQuery,
    gives: BlastRadius,
    answer: ({ service, query }) => blastRadius(service, query),
  }),
  jsonRoute({
    name: "getResourceEdges",
    method: "get",
    path: "/api/v1/runs/{id}/resource-edges",
    scope: "read",
    summary: "What a run read that another had last written, and what others read that it had last written.",
    query: z.strictObject({ limit: PAGING.limit }),
    gives: ResourceEdges,
    answer: async ({ service, params, query }) => (await service.search()).resourceEdges(params.id, query.limit),
  }),
];

export async function blastRadius(service: Service, query: BlastQuery): Promise<BlastRadius> {
  return (await service.search()).blastRadius(query, query.value === undefined ? [] : spellingsOf(query.value));
}
