// An experiment on a server: under way, and then kept with its run.
import { z } from "zod";
import { nanos, type TraceRecord } from "../records/record.ts";
import { Experiment, ExperimentPlan, FixTrial } from "./experiment.ts";

/** The event name of the log record that carries a result. Only the server that measured it writes one. */
export const EXPERIMENT = "headwater.experiment";

export function isExperiment(record: TraceRecord): boolean {
  return record.signal === "log" && (record.name === EXPERIMENT || record.attributes["event.name"] === EXPERIMENT);
}

/** In place of who started it, where no server vouches for the record. */
export const UNVERIFIED_FILE = "an unverified file";

export const StoredExperiment = z.object({
  /** That of its job. */
  id: z.string(),
  at: nanos,
  /** Who started it, as the server knew them. */
  by: z.string(),
  result: z.union([Experiment, FixTrial]),
});
export type StoredExperiment = z.infer<typeof StoredExperiment>;

export const ExperimentJob = z.object({
  id: z.string(),
  event: z.string(),
  /** Once it is `done`, its result is stored. */
  state: z.enum(["running", "done", "failed"]),
  calls: z.int(),
  expectedCalls: z.int(),
  error: z.string().nullable(),
});
export type ExperimentJob = z.infer<typeof ExperimentJob>;

export const ReplayTerms = z.object({
  model: z.string(),
  /** What a fix may name instead. */
  otherModels: z.array(z.string()),
});
export type ReplayTerms = z.infer<typeof ReplayTerms>;

export const RunExperiments = z.object({
  /** Oldest first. */
  experiments: z.array(StoredExperiment),
  /** How many more there were, until the run's content was erased. */
  erased: z.int(),
  /** Those that the process which answers is running, or has lately ended. */
  jobs: z.array(ExperimentJob),
  /** Null if the server has no model to ask. */
  replay: ReplayTerms.nullable(),
});
export type RunExperiments = z.infer<typeof RunExperiments>;

export const PlannedExperiment = ExperimentPlan.extend({
  /** The recorded system prompt, which a fix starts from. */
  system: z.string().nullable(),
  /** The sources that are results of tool calls, which a fix may correct. */
  results: ExperimentPlan.shape.sources,
});
export type PlannedExperiment = z.infer<typeof PlannedExperiment>;
