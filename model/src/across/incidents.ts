import { z } from "zod";
import { nanos } from "../records/record.ts";
import { Finding } from "../run/report.ts";
import { Cause } from "./facts.ts";
import { PAGING, RunSearch, Tally } from "./search.ts";
import { SourceRecord } from "./track-record.ts";
import { Triage } from "./triage.ts";

/** The three lists that an incident can be in. `open` is the inbox. */
export const IncidentState = z.enum(["open", "fixed", "dismissed"]);
export type IncidentState = z.infer<typeof IncidentState>;

export const IncidentFilter = RunSearch.omit({ status: true }).extend({
  limit: PAGING.limit,
  state: z
    .enum([...IncidentState.options, "all"])
    .optional()
    .describe("Which incidents to list. By default the open ones, or any if `incident` is given."),
});
export type IncidentFilter = z.infer<typeof IncidentFilter>;

/** Runs that failed or need attention, with one signature. A run counts at its end or, with no real times, when it was received. */
export const Incident = Cause.pick({ signature: true, title: true }).extend({
  /** A digest of the signature, so it is the same in any range and on any server. */
  id: z.string(),
  /**
   * `reopened`: a run that started after the fix has the fault. `maybe-back`: one with no times has arrived since, so
   * that cannot be told. Both are open, and so is `confirmed`.
   */
  status: z.enum([...Triage.shape.state.options, "reopened", "maybe-back"]),
  /** The last that anyone said of it. */
  triage: Triage.nullable(),
  /** Of the worst of its findings or, for the cause of a failure, of its runs' findings. Null if there is none. */
  severity: Finding.shape.severity.nullable(),
  /** It is a lead, or an error that nothing earlier in its newest runs explains. */
  rootCauseUnknown: z.boolean(),
  runs: z.int(),
  /** How many of its runs failed. */
  failed: z.int(),
  /** What its runs spent on models, as far as that is known, and how many of them are not priced in full. */
  costUsd: z.number().nullable(),
  unpricedRuns: z.int(),
  /** For a lead other than an error: the completed runs that fit it too. The more there are, the less it says. */
  completedAlike: z.int().nullable(),
  /** Over all stored runs, whatever the filter. */
  firstSeen: nanos,
  lastSeen: nanos,
  /** How many of its runs have no real times. */
  untimed: z.int(),
  /** Whether both its count and its share of its own agent's runs have changed. Null if that cannot be told. */
  trend: z.enum(["rising", "falling", "no-clear-change"]).nullable(),
  /** Its runs in each of the list's buckets. */
  series: z.array(z.int()),
  /** How the failures showed. "" stands for no error at all. */
  surfaces: Tally,
  tasks: Tally,
  /** The newest few. `event` is the cause, or the step that the lead is about. */
  examples: z.array(
    z.object({
      runId: z.string(),
      traceId: z.string(),
      name: z.string(),
      headline: z.string(),
      event: z.string(),
      /** Whether this is the chief fault of the run, which may be in other incidents too. */
      isChief: z.boolean(),
      finding: Finding.optional(),
    }),
  ),
  /** Of the rule, check or models behind the examples' findings, over all stored runs. */
  trackRecord: z.array(SourceRecord),
});
export type Incident = z.infer<typeof Incident>;

export const IncidentList = z.object({
  /** The runs that match; those that failed; the others that need attention; the failed ones with only a lead. */
  runs: z.int(),
  failed: z.int(),
  flagged: z.int(),
  unexplained: z.int(),
  /** How many groups are in each state, whichever was asked for. */
  states: z.record(IncidentState, z.int()),
  /**
   * Groups with a likely cause, a finding or an error. The reopened come first, and then the worst. In its chief
   * incident a run weighs 1, or 3 if it failed, plus 10 for a high finding and 5 if the fault is an irreversible
   * effect. In any other it weighs 0.5 if that is of high severity, and otherwise 0.25.
   */
  incidents: z.array(Incident),
  /** Groups of the unexplained runs, by what they have in common. That is a place to look, and not a cause. */
  leads: z.array(Incident),
  /** How many groups of either kind `limit` left out. */
  omitted: z.int(),
  buckets: z.array(z.object({ start: nanos, end: nanos })),
});
export type IncidentList = z.infer<typeof IncidentList>;
