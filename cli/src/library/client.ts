import {
  Annotation,
  type Attribution,
  type BlameQuery,
  type BlastQuery,
  type BlastRadius,
  type CohortFilter,
  type Comparison,
  type ComparisonQuery,
  type Diff,
  type EventDetail,
  type IncidentFilter,
  type IncidentList,
  type NewAnnotation,
  type NewScore,
  type Report,
  type RunFilter,
  type RunPage,
  type RunScope,
  Score,
  type Scorecard,
  type Slice,
  type SliceQuery,
  type StepFilter,
  type StepPage,
  type Survival,
  type TrackRecord,
  type TrendQuery,
  type Trends,
  type TriageRequest,
  TriageResult,
  type Why,
} from "@headwater/model";
import { askServer, callApi } from "../client.ts";

/** A server's HTTP API. A run is named by its id or a trace id, and an event by its step number, id or name. */
export interface Client {
  runs(filter?: RunFilter): Promise<RunPage>;
  steps(filter?: StepFilter): Promise<StepPage>;
  report(run: string): Promise<Report>;
  why(run: string, event?: string | number): Promise<Why>;
  blame(run: string, query?: BlameQuery): Promise<Attribution | null>;
  slice(run: string, query?: SliceQuery): Promise<Slice>;
  event(run: string, event: string | number): Promise<EventDetail>;
  /** With a `verdict`, it confirms or dismisses a finding. */
  annotate(run: string, annotation: NewAnnotation): Promise<Annotation>;
  score(run: string, score: NewScore): Promise<Score>;
  diff(a: string, b: string): Promise<Diff>;
  incidents(filter?: IncidentFilter): Promise<IncidentList>;
  /** Confirms, dismisses or reopens an incident, marks it as fixed, or undoes one of these. */
  triage(incident: string, request: TriageRequest): Promise<TriageResult>;
  trackRecord(scope?: RunScope): Promise<TrackRecord>;
  blastRadius(query: BlastQuery): Promise<BlastRadius>;
  trends(query?: TrendQuery): Promise<Trends>;
  compare(query: ComparisonQuery): Promise<Comparison>;
  survival(filter?: CohortFilter): Promise<Survival>;
  scorecard(filter?: CohortFilter): Promise<Scorecard>;
}

/** Without `apiKey`, it sends HEADWATER_API_KEY if that is set. */
export function createClient(options: { url: string; apiKey?: string }): Client {
  const { apiKey } = options;
  const url = options.url.replace(/\/+$/, "");
  const ask = askServer(url, apiKey);
  return {
    runs: (filter = {}) => ask("runs", filter),
    steps: (filter = {}) => ask("steps", filter),
    report: (run) => ask("report", { run }),
    why: (run, event) => ask("why", { run, event: event?.toString() }),
    blame: async (run, query) => (await ask("blame", { ...query, run })).attribution,
    slice: (run, query) => ask("slice", { ...query, run }),
    event: (run, event) => ask("event", { run, event: `${event}` }),
    annotate: (run, annotation) =>
      callApi(url, {
        path: `runs/${encodeURIComponent(run)}/annotations`,
        body: JSON.stringify(annotation),
        reply: Annotation,
        apiKey,
      }),
    score: (run, score) =>
      callApi(url, {
        path: `runs/${encodeURIComponent(run)}/scores`,
        body: JSON.stringify(score),
        reply: Score,
        apiKey,
      }),
    diff: (run, other) => ask("diff", { run, other }),
    incidents: (filter = {}) => ask("incidents", filter),
    triage: (incident, request) =>
      callApi(url, {
        path: `incidents/${encodeURIComponent(incident)}/triage`,
        body: JSON.stringify(request),
        reply: TriageResult,
        apiKey,
      }),
    trackRecord: (scope = {}) => ask("trackRecord", scope),
    blastRadius: (query) => ask("blastRadius", query),
    trends: (query = {}) => ask("trends", query),
    compare: (query) => ask("compare", query),
    survival: (filter = {}) => ask("survival", filter),
    scorecard: (filter = {}) => ask("scorecard", filter),
  };
}
