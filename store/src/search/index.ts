import type {
  BlastQuery,
  BlastRadius,
  Facets,
  IncidentFilter,
  IncidentList,
  ResourceEdge,
  ResourceEdges,
  RunScope,
  RunSearch,
  StepFilter,
  StepPage,
  TrackRecord,
  TrendQuery,
  Trends,
  UnseenRuns,
} from "@headwater/model";
import type { Scope } from "../engine/engine.ts";
import { resolveRun } from "../runs/resolve-run.ts";
import { findBlastRadius } from "./blast-radius.ts";
import { countFacets } from "./facets.ts";
import { listIncidents } from "./incidents.ts";
import { findResourceEdges } from "./resource-edges.ts";
import { countChecks, countReviews } from "./reviews.ts";
import { listSteps } from "./steps.ts";
import { countTrackRecord } from "./track-record.ts";
import { countTrends } from "./trends.ts";
import { countUnseenRuns } from "./unseen-runs.ts";

/** Questions across runs, answered from the derived tables. A run is named as `resolveRun` takes it. */
export interface Search {
  reviews(scope: RunScope): ReturnType<typeof countReviews>;
  checks(scope: RunScope): ReturnType<typeof countChecks>;
  facets(search: RunSearch): Promise<Facets>;
  steps(filter: StepFilter): Promise<StepPage>;
  incidents(filter: IncidentFilter): Promise<IncidentList>;
  trackRecord(query: RunScope & { limit?: number }): Promise<TrackRecord>;
  trends(query: TrendQuery): Promise<Trends>;
  blastRadius(query: BlastQuery, spellings: string[]): Promise<BlastRadius>;
  resourceEdges(run: string, limit?: number): Promise<ResourceEdges>;
  /** The edges into these steps of the run with exactly this id. */
  edgesInto(runId: string, steps: number[]): Promise<ResourceEdge[]>;
}

export function searchIn(scope: Scope): Search {
  const idOf = async (run: string): Promise<string> => (await resolveRun(scope, run)).id;
  return {
    facets: (search) => countFacets(scope, search),
    async steps(given) {
      const filter = { ...given, run: given.run && (await idOf(given.run)) };
      return withUnseenRuns(listSteps(scope, filter), countUnseenRuns(scope, filter));
    },
    incidents: (filter) => listIncidents(scope, filter),
    trackRecord: (query) => countTrackRecord(scope, query),
    trends: (query) => countTrends(scope, query),
    // What depends on a consumer is traced through content, whatever was consumed.
    blastRadius: (query, spellings) =>
      withUnseenRuns(findBlastRadius(scope, query, spellings), countUnseenRuns(scope, query, true)),
    checks: (query) => countChecks(scope, query),
    reviews: (query) => countReviews(scope, query),
    resourceEdges: async (run, limit) => findResourceEdges(scope, [await idOf(run)], limit),
    async edgesInto(id, steps) {
      return (
        await findResourceEdges(scope, [id], undefined, { kind: "reads", steps: steps.map((step) => [id, step]) })
      ).incoming;
    },
  };
}

async function withUnseenRuns<Page>(finding: Promise<Page>, counting: Promise<UnseenRuns>): Promise<Page & UnseenRuns> {
  const [page, unseen] = await Promise.all([finding, counting]);
  return { ...page, ...unseen };
}
