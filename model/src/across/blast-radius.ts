import { z } from "zod";
import { RunSummary } from "../run/report.ts";
import { StepSummary } from "./facts.ts";
import { FoundStep, optionalText, PAGING, RunScope, UnseenRuns } from "./search.ts";

/** Takes one of `resource`, `value`, `tool`, `lease` and `incident`. `since` and `until` are about when it was consumed. */
export const BlastQuery = RunScope.extend({
  resource: optionalText,
  value: optionalText,
  tool: optionalText,
  lease: optionalText,
  /** Its consumers are the steps that it faults. */
  incident: optionalText,
  /** Of the resource or the tool. */
  version: optionalText,
  ...PAGING,
});
export type BlastQuery = z.infer<typeof BlastQuery>;

export const TouchedRun = z.object({
  run: RunSummary,
  /** The steps that read the resource, used the value, called the tool or acted under the lease. */
  consumers: z.array(StepSummary),
  /** Effects that are consumers, or that strong edges lead to from one. `consumer` is that one's step number. */
  dependentEffects: z.array(StepSummary.extend({ consumer: z.int() })),
  /** Effects after the first consumer, with no recorded dependency on any. That does not prove independence. */
  laterEffects: z.array(StepSummary),
});
export type TouchedRun = z.infer<typeof TouchedRun>;

export const BlastRadius = z.object({
  /** Newest first. */
  runs: z.array(TouchedRun),
  /** The runs that read what a touched step of these had written, and so on, the nearest first. Clocks alone link them. */
  onward: z.array(TouchedRun.extend({ via: z.object({ resource: z.string(), writer: FoundStep }) })),
  /** It may have spread further than `onward` goes. */
  onwardCut: z.boolean(),
  /** How many runs consumed it, over all pages. */
  total: z.int(),
  /** For a query with a version: the further runs that consumed it at no recorded version, and may be touched too. */
  unversioned: z.int(),
  ...UnseenRuns.shape,
  nextCursor: z.string().nullable(),
});
export type BlastRadius = z.infer<typeof BlastRadius>;

/** The last recorded write of a resource before a step of another run read it. */
export const ResourceEdge = z.object({
  resource: z.string(),
  writer: FoundStep,
  reader: FoundStep,
  /** Only `same` confirms that the reader saw this write. The rest goes by the two runs' clocks. */
  versions: z.enum(["same", "different", "unknown"]),
});
export type ResourceEdge = z.infer<typeof ResourceEdge>;

export const ResourceEdges = z.object({
  /** What the run read from others, and what others read from it. Each in the order of the reads. */
  incoming: z.array(ResourceEdge),
  outgoing: z.array(ResourceEdge),
  /** A list was longer than `limit`. */
  cut: z.boolean(),
  /** Its steps that name a resource and have no real time, so that no edge can be found for them. */
  untimed: z.int(),
});
export type ResourceEdges = z.infer<typeof ResourceEdges>;
