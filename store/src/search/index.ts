import type {
  BlastQuery,
  BlastRadius,
  Facets,
  IncidentFilter,
  IncidentList,
  ResourceEdges,
  RunSearch,
  StepFilter,
  StepPage,
} from "@headwater/model";
import type { Scope } from "../engine.ts";
import { resolveRun } from "../resolve-run.ts";
import { findBlastRadius } from "./blast-radius.ts";
import { countFacets } from "./facets.ts";
import { listIncidents } from "./incidents.ts";
import { findResourceEdges } from "./resource-edges.ts";
import { listSteps } from "./steps.ts";

/** Questions across runs, answered from the derived tables. A run is named as `resolveRun` takes it. */
export interface Search {
  facets(search: RunSearch): Promise<Facets>;
  steps(filter: StepFilter): Promise<StepPage>;
  incidents(filter: IncidentFilter): Promise<IncidentList>;
  blastRadius(query: BlastQuery, spellings: string[]): Promise<BlastRadius>;
  resourceEdges(run: string, limit?: number): Promise<ResourceEdges>;
}

export function searchIn(scope: Scope): Search {
  const idOf = async (run: string): Promise<string> => (await resolveRun(scope, run)).id;
  return {
    facets: (search) => countFacets(scope, search),
    steps: async (filter) => listSteps(scope, { ...filter, run: filter.run && (await idOf(filter.run)) }),
    incidents: (filter) => listIncidents(scope, filter),
    blastRadius: (query, spellings) => findBlastRadius(scope, query, spellings),
    resourceEdges: async (run, limit) => findResourceEdges(scope, await idOf(run), limit),
  };
}
