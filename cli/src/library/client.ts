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
import { type ApiCall, callApi } from "../client.ts";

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

/** Without `apiKey`, it sends HEADWATER_API_KEY if that is set. */
export function createClient(options: { url: string; apiKey?: string }): Client {
  const url = options.url.replace(/\/+$/, "");
  const call = <T>(what: ApiCall<T>): Promise<T> => callApi(url, { ...what, apiKey: options.apiKey });
  const of = (...parts: (string | number)[]): string => `runs/${parts.map(encodeURIComponent).join("/")}`;
  return {
    runs: (query) => call({ path: "runs", query, reply: RunPage }),
    steps: (query) => call({ path: "steps", query, reply: StepPage }),
    report: (run) => call({ path: of(run, "report"), reply: Report }),
    why: (run, event) => call({ path: of(run, "why"), query: { event }, reply: Why }),
    slice: (run, query) => call({ path: of(run, "slice"), query, reply: Slice }),
    event: (run, event) => call({ path: of(run, "events", event), reply: EventDetail }),
    annotate: (run, given) => call({ path: of(run, "annotations"), body: JSON.stringify(given), reply: Annotation }),
    diff: (a, b) => call({ path: of(a, "diff", b), reply: Diff }),
    incidents: (query) => call({ path: "incidents", query, reply: IncidentList }),
    blastRadius: (query) => call({ path: "blast-radius", query, reply: BlastRadius }),
    compare: (query) => call({ path: "compare", query, reply: Comparison }),
    survival: (query) => call({ path: "survival", query, reply: Survival }),
    scorecard: (query) => call({ path: "scorecard", query, reply: Scorecard }),
  };
}
