// What `import ... from "headwater"` gives. Each name is kept for ever, so add few.
export { exportSlice, type SliceGraph, toGraph as sliceToGraph } from "@headwater/analyzer/export";
export type {
  Annotation,
  Attribution,
  BlastRadius,
  Comparison,
  Diff,
  EventDetail,
  Finding,
  IncidentList,
  Policy,
  Report,
  RunEdge as Edge,
  RunEvent,
  RunSummary,
  Scorecard,
  Slice,
  SliceQuery,
  Survival,
  Trends,
  Why,
} from "@headwater/model";
export { InputError } from "@headwater/model";
export {
  type Analysis,
  type AnalyzeOptions,
  analyze,
  diff,
  type RecordedRun,
  readPolicies,
  readRuns,
} from "./analysis.ts";
export { type Client, createClient } from "./client.ts";
export { parseRuns } from "./parse-runs.ts";
