import { z } from "zod";
import { Diff } from "../run/diff.ts";
import { RunState } from "../run/run-state.ts";
import { RunFilter, RunPage } from "../service/api.ts";
import { LogPage, RecordCheck, Signed } from "../service/audit.ts";
import { AccessPage, HoldList, Retention } from "../service/privacy.ts";
import { BlastQuery, BlastRadius, ResourceEdges } from "./blast-radius.ts";
import { CohortFilter, Comparison, ComparisonQuery, Scorecard, Survival } from "./cohorts.ts";
import { IncidentFilter, IncidentList } from "./incidents.ts";
import { Coverage } from "./reviews.ts";
import { Facets, PAGING, RunScope, RunSearch, StepFilter, StepPage } from "./search.ts";
import { TrackRecord } from "./track-record.ts";
import { TrendQuery, Trends } from "./trends.ts";

/** What a question takes and gives. Its route, its part of the OpenAPI description and its client are made from this. */
export interface QuestionForm<Path extends string = string, Query = unknown, Output = unknown> {
  /** A part in braces is a field of the input, as those of `query` are. */
  path: Path;
  summary: string;
  /** Its name in OpenAPI, if that is not `get` and the question's name. */
  operation?: string;
  query?: z.ZodObject & z.ZodType<Query>;
  gives: z.ZodType<Output>;
}

export type InPath<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & InPath<Rest>
  : unknown;
export type InputOf<Form> = Form extends QuestionForm<infer Path, infer Query> ? Query & InPath<Path> : never;
export type OutputOf<Form extends QuestionForm> = z.infer<Form["gives"]>;

/** The questions that need more than one run's analysis: other runs, the signed log, or the clock. Paths are under /api/v1. */
export const SERVER_QUESTIONS = {
  runs: {
    path: "runs",
    operation: "listRuns",
    summary: "List runs, newest first, or by cost, duration or tokens.",
    query: RunFilter,
    gives: RunPage,
  },
  facets: {
    path: "facets",
    operation: "countFacets",
    summary:
      "How many of the matching runs have each status, service, agent, task, tool, finding, model, user and version, and when they ran.",
    query: RunSearch,
    gives: Facets,
  },
  steps: {
    path: "steps",
    operation: "listSteps",
    summary: "Steps across runs, newest first. With effect=true, the ledger of effects.",
    query: StepFilter,
    gives: StepPage,
  },
  incidents: {
    path: "incidents",
    operation: "listIncidents",
    summary: "Runs that failed or need attention, grouped by their cause, worst first.",
    query: IncidentFilter,
    gives: IncidentList,
  },
  trackRecord: {
    path: "track-record",
    summary: "For each rule, check and judge: how many findings it gave, and how many people confirmed and dismissed.",
    query: RunScope.extend({ limit: PAGING.limit }),
    gives: TrackRecord,
  },
  coverage: {
    path: "reviews",
    summary:
      "How many runs the rules and policies have checked, how many the judge has reviewed and faulted, and whether it is failing.",
    query: RunScope,
    gives: Coverage,
  },
  blastRadius: {
    path: "blast-radius",
    summary:
      "The runs that consumed a resource, value, tool or lease, or are in an incident, and their effects that depend on it.",
    query: BlastQuery,
    gives: BlastRadius,
  },
  resourceEdges: {
    path: "runs/{run}/resource-edges",
    summary: "What a run read that another had last written, and what others read that it had last written.",
    query: z.strictObject({ limit: PAGING.limit }),
    gives: ResourceEdges,
  },
  state: {
    path: "runs/{run}/state",
    summary: "Where a run stands now: its goal, waits, budget, leases and effects.",
    gives: RunState,
  },
  diff: { path: "runs/{run}/diff/{other}", summary: "Two runs' steps side by side, and where they part.", gives: Diff },
  trends: {
    path: "trends",
    summary:
      "Cost, tokens, latency, runs, error rate and finding rate over time, by agent, service, model, tool, user or version.",
    query: TrendQuery,
    gives: Trends,
  },
  compare: {
    path: "compare",
    operation: "compareCohorts",
    summary: "Two cohorts on the tasks that both ran.",
    query: ComparisonQuery,
    gives: Comparison,
  },
  survival: {
    path: "survival",
    summary: "How many steps runs last before an unrecovered error, and what goes with failure.",
    query: CohortFilter,
    gives: Survival,
  },
  scorecard: {
    path: "scorecard",
    summary: "Each agent's rates and capabilities, with their counts.",
    query: CohortFilter,
    gives: Scorecard,
  },
  sealLog: {
    path: "audit/log",
    summary: "The project's signed log from that place on, as it is stored. `headwater audit check` checks it.",
    query: z.strictObject({ from: z.int().min(0).optional() }),
    gives: LogPage,
  },
  recordCheck: {
    path: "audit/records",
    operation: "checkRecords",
    summary: "Check the stored records against their seals, some traces at a time.",
    query: z.strictObject({ after: z.string().default("") }),
    gives: RecordCheck,
  },
  checkpoint: {
    path: "audit/checkpoint",
    summary: "A signed statement of the log's size and last entry, to keep elsewhere.",
    gives: Signed,
  },
  accessLog: {
    path: "audit/access",
    summary: "Exports, erasures, and changes to retention, holds and keys, newest first.",
    query: z.strictObject({ before: z.int().min(0).optional(), limit: z.int().min(1).max(1000).optional() }),
    gives: AccessPage,
  },
  retention: {
    path: "retention",
    summary: "For how many days the project keeps content and structure. Null is for ever.",
    gives: Retention,
  },
  holds: {
    path: "holds",
    operation: "listHolds",
    summary: "The legal holds in force.",
    gives: HoldList,
  },
} as const satisfies Record<string, QuestionForm>;
