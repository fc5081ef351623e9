import {
  Annotation,
  type BlastQuery,
  BlastRadius,
  type CohortFilter,
  Comparison,
  type ComparisonQuery,
  Diff,
  EventDetail,
  type IncidentFilter,
  IncidentList,
  type NewAnnotation,
  Report,
  type RunFilter,
  RunPage,
  Scorecard,
  Slice,
  type SliceQuery,
  type StepFilter,
  StepPage,
  Survival,
  Why,
} from "@headwater/model";
import { callApi } from "../client.ts";

/** A server's HTTP API. A run is named by its id or a trace id, and an event by its step number, id or name. */
export interface Client {
  runs(filter?: RunFilter): Promise<RunPage>;
  steps(filter?: StepFilter): Promise<StepPage>;
  report(run: string): Promise<Report>;
  why(run: string, event?: string | number): Promise<Why>;
  slice(run: string, query?: SliceQuery): Promise<Slice>;
  event(run: string, event: string | number): Promise<EventDetail>;
  annotate(run: string, annotation: NewAnnotation): Promise<Annotation>;
  diff(a: string, b: string): Promise<Diff>;
  incidents(filter?: IncidentFilter): Promise<IncidentList>;
  blastRadius(query: BlastQuery): Promise<BlastRadius>;
  compare(query: ComparisonQuery): Promise<Comparison>;
  survival(filter?: CohortFilter): Promise<Survival>;
  scorecard(filter?: CohortFilter): Promise<Scorecard>;
}

export function createClient(options: { url: string }): Client {
  const url = options.url.replace(/\/+$/, "");
  const of = (...parts: (string | number)[]): string => `runs/${parts.map(encodeURIComponent).join("/")}`;
  return {
    runs: (query) => callApi(url, { path: "runs", query, reply: RunPage }),
    steps: (query) => callApi(url, { path: "steps", query, reply: StepPage }),
    report: (run) => callApi(url, { path: of(run, "report"), reply: Report }),
    why: (run, event) => callApi(url, { path: of(run, "why"), query: { event }, reply: Why }),
    slice: (run, query) => callApi(url, { path: of(run, "slice"), query, reply: Slice }),
    event: (run, event) => callApi(url, { path: of(run, "events", event), reply: EventDetail }),
    annotate: (run, given) =>
      callApi(url, { path: of(run, "annotations"), body: JSON.stringify(given), reply: Annotation }),
    diff: (a, b) => callApi(url, { path: of(a, "diff", b), reply: Diff }),
    incidents: (query) => callApi(url, { path: "incidents", query, reply: IncidentList }),
    blastRadius: (query) => callApi(url, { path: "blast-radius", query, reply: BlastRadius }),
    compare: (query) => callApi(url, { path: "compare", query, reply: Comparison }),
    survival: (query) => callApi(url, { path: "survival", query, reply: Survival }),
    scorecard: (query) => callApi(url, { path: "scorecard", query, reply: Scorecard }),
  };
}
