import type {
  BlastQuery,
  BlastRadius,
  Diff,
  EventDetail,
  IncidentFilter,
  IncidentList,
  Report,
  RunFilter,
  RunPage,
  RunSummary,
  Slice,
  SliceQuery,
  Why,
} from "@headwater/model";

/** Where the tools get their answers: the service itself, or a client of it that can also read files. */
export interface Source {
  runs(filter: RunFilter): Promise<RunPage>;
  report(run: string): Promise<Report>;
  why(run: string, event?: string): Promise<Why>;
  slice(run: string, query: SliceQuery): Promise<Slice>;
  event(run: string, event: string): Promise<EventDetail>;
  diff(a: string, b: string): Promise<Diff>;
  incidents(filter: IncidentFilter): Promise<IncidentList>;
  blastRadius(query: BlastQuery): Promise<BlastRadius>;
  /** Each `id` is what the other methods take to mean that run. A server never reads its own files for a caller. */
  runsInFile?(path: string): Promise<RunSummary[]>;
}
