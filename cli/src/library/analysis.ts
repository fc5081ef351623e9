import { CheckedPolicy, type Analysis as FullAnalysis } from "@headwater/analyzer";
import {
  type Attribution,
  BlameQuery,
  checked,
  DEFAULT_LIMITS,
  type Diff,
  type EventDetail,
  InputError,
  type Policy,
  type Report,
  type RunSummary,
  type Slice,
  SliceQuery,
  type TraceRecord,
  type Why,
} from "@headwater/model";
import { analyzeFileRun } from "../files/file-analysis.ts";
import { readRuns as readFileRuns } from "../files/read-runs.ts";
import { readYamlFile } from "../files/yaml-file.ts";

/** The spans and log records of one run. */
export interface RecordedRun {
  id: string;
  records: TraceRecord[];
}

export interface AnalyzeOptions {
  /** The outcome was wrong, even if nothing raised an error. */
  failed?: boolean;
  /** The first that matches the run's service and agent applies. */
  policies?: Policy[];
}

/** An event is named by its step number, its id or its name. */
export interface Analysis {
  summary(): RunSummary;
  report(): Report;
  /** By default, about the last effect. */
  why(event?: string | number): Why;
  /** By default, about the failure, or else the worst finding. Null if there is neither. */
  blame(query?: BlameQuery): Attribution | null;
  /** By default, the causes of the failure, or else of the last effect. */
  slice(query?: SliceQuery): Slice;
  /** One event, with its payloads. */
  event(event: string | number): EventDetail;
}

/** The runs in trace files and folders. It rejects if a file cannot be read. */
export async function readRuns(
  paths: string | string[],
  { onWarning = () => {} }: { onWarning?: (message: string) => void } = {},
): Promise<RecordedRun[]> {
  const failed = (error: unknown): never => {
    throw error;
  };
  const runs: RecordedRun[] = [];
  for await (const run of readFileRuns([paths].flat(), DEFAULT_LIMITS, { tell: onWarning, failed })) runs.push(run);
  return runs;
}

/** The policies in a YAML or JSON file. A mistake is reported with its line. */
export function readPolicies(path: string): Promise<Policy[]> {
  return readYamlFile(path, CheckedPolicy);
}

/** Keeps what is not public out of reach. */
const inFull = new WeakMap<Analysis, FullAnalysis>();

export function analyze(run: RecordedRun, { failed, policies = [] }: AnalyzeOptions = {}): Analysis {
  if (!Array.isArray(run?.records)) throw new InputError("analyze takes one of the runs that readRuns gives.");
  const options = { failed, policies: policies.map((policy) => checked(CheckedPolicy, policy, "policy")) };
  const full = analyzeFileRun(run, options);
  const analysis: Analysis = {
    summary: full.summary,
    report: full.report,
    why: (event) => full.why(event?.toString()),
    blame: (query = {}) => full.blame(checked(BlameQuery, query, "blame query")),
    slice: (query = {}) => full.slice(checked(SliceQuery, query, "slice query")),
    event: (event) => full.event(`${event}`),
  };
  inFull.set(analysis, full);
  return analysis;
}

/** Two runs' steps side by side, and where they part. */
export function diff(a: Analysis, b: Analysis): Diff {
  const [first, second] = [inFull.get(a), inFull.get(b)];
  if (!first || !second) throw new InputError("diff takes two results of analyze.");
  return first.diff(second.outline());
}
