// Parts of a run that are the size of a screen, however large the run is.

import { z } from "zod";
import { Diagnosis } from "./diagnosis.ts";
import { Drift, DriftPoint } from "./drift.ts";
import { RunEdge } from "./edge.ts";
import { Effect } from "./effect.ts";
import { RunEvent } from "./event.ts";
import { Expansion } from "./expansion.ts";
import { Gap } from "./gap.ts";
import { Finding, Report } from "./report.ts";
import { Slice, SliceQuery, Verdict } from "./slice.ts";

/** Errors that nothing made up for, and effects, among some steps. */
const StepCounts = z.object({ steps: z.int(), errors: z.int(), effects: z.int() });
export type StepTally = z.infer<typeof StepCounts>;

export const Opening = z.object({
  report: Report,
  /** Null if the report is whole. Otherwise its lists stop at this length, and it has only the events that it cites first. */
  cutAt: z.int().nullable(),
  totals: z.object({ events: z.int(), steps: z.int(), effects: z.int(), gaps: z.int(), rounds: z.int() }),
  /** The finding for which the run needs attention, if it does. */
  worst: Finding.optional(),
  diagnosis: Diagnosis,
  /** The first few findings of each rule and severity, and how many there are. The most severe come first. */
  findingGroups: z.array(z.object({ entries: z.array(Finding), total: z.int() })),
  /** The most effective and wasted steps, together, of any round. */
  largestRound: z.int(),
  /** The steps in order, in stretches of equal length. */
  stretches: z.array(StepCounts),
});
export type Opening = z.infer<typeof Opening>;

const paging = { offset: z.int().min(0).optional(), limit: z.int().min(1).max(1000).optional() };

export const EventPageQuery = z.strictObject({
  ...paging,
  /** Only steps, in step order. */
  steps: z.boolean().optional(),
  /** Only events with this in their name or anywhere in their payloads. An amount is found however it is written. */
  text: z.string().max(1000).optional(),
  /** Only events that ended in an error. */
  failed: z.boolean().optional(),
  id: z.union([z.string(), z.array(z.string())]).optional(),
  /** Only the events of a slice, given by its query string with the "?". */
  slice: z.string().optional(),
  /** With a counterfactual slice: the steps with this verdict, in the slice or not. */
  verdict: Verdict.optional(),
});
export type EventPageQuery = z.infer<typeof EventPageQuery>;

/** The events of a slice also say what part they have in it, and those of a search where the text stands. */
const PagedEvent = Slice.shape.events.element.partial({ membership: true }).extend({
  verdict: Verdict.optional(),
  match: z.object({ excerpt: z.string(), text: z.string() }).partial().optional(),
});
export type PagedEvent = z.infer<typeof PagedEvent>;

export const EventPage = z.object({
  events: z.array(PagedEvent),
  total: z.int(),
  /** With `id`: the 0-based place of the first event found, in the whole list. */
  place: z.int().optional(),
});
export type EventPage = z.infer<typeof EventPage>;

/** An entry of each list that grows with the run. */
const ListEntries = z.object({
  effects: Effect.omit({ arguments: true }),
  findings: Finding,
  gaps: Gap,
  breaches: DriftPoint,
  revisions: Drift.shape.revisions.element,
  reanchorDue: Drift.shape.reanchorDue.element,
  rounds: Expansion.shape.rounds.element,
  roundSteps: RunEvent.extend({ wasted: z.boolean() }),
});
export type ListEntries = z.infer<typeof ListEntries>;

export const ListQuery = z.strictObject({
  ...paging,
  list: ListEntries.keyof(),
  /** Only the effect of an event, the findings of "RULE SEVERITY", or a round or its steps. */
  of: z.string().optional(),
});
export type ListQuery = z.infer<typeof ListQuery>;

export const ListPage = z.object({ entries: z.array(z.union(Object.values(ListEntries.shape))), total: z.int() });
export type ListPage = z.infer<typeof ListPage>;

/** What a slice comes to. Its events are read by the page. */
export const SliceSummary = z.object({
  query: SliceQuery,
  events: z.int(),
  /** Of those events: the steps that were selected, and the events that only qualify the selection. */
  selectedSteps: z.int(),
  contextEvents: z.int(),
  counterfactual: z.object({ note: z.string(), steps: z.partialRecord(Verdict, z.int()) }).optional(),
  gaps: z.array(Gap),
  totalGaps: z.int(),
});
export type SliceSummary = z.infer<typeof SliceSummary>;

export const DriftQuery = z.strictObject({
  /** The id of the action around which none is left out. By default the last. */
  event: z.string().optional(),
});
export type DriftQuery = z.infer<typeof DriftQuery>;

export const DriftWindow = z.object({
  /** All of a short series, or the points that give a long one its shape. `action` is the 1-based place in it. */
  points: z.array(DriftPoint.omit({ breaches: true }).extend({ action: z.int(), step: z.int() })),
  actions: z.int(),
  flaggedStep: z.int().optional(),
  /** Versions of the intent that are too close to tell apart share a step. */
  revisionSteps: z.array(z.int()),
});
export type DriftWindow = z.infer<typeof DriftWindow>;

export const FoldUnit = z.enum(["round", "attempt", "loop"]);
export type FoldUnit = z.infer<typeof FoldUnit>;

export const GraphQuery = z.strictObject({
  /** The id of the selection. By default, the causes of the run's problem, or the impact of a clear cause. */
  event: z.string().optional(),
  /** The step to draw around. By default the selection, or else the first suspect. */
  at: z.int().optional(),
  impact: z.boolean().optional(),
  /** Only the causal path: the steps behind the run's problem, and the selection's slice. */
  only: z.boolean().optional(),
  context: z.boolean().optional(),
  fold: FoldUnit.optional(),
  /** The first steps of the folds to open, such as `3,40`. The fold that holds the selection is open too. */
  unfold: z.string().optional(),
});
export type GraphQuery = z.infer<typeof GraphQuery>;

/** A step, or else a fold of consecutive steps, of which `event` is the first. An open fold's steps follow it. */
export const GraphRow = z.object({
  id: z.string(),
  event: RunEvent,
  fold: StepCounts.extend({ unit: FoldUnit, open: z.boolean() }).optional(),
});
export type GraphRow = z.infer<typeof GraphRow>;

/** An edge between two rows. At a closed fold it stands for `count` edges of the same kind and basis. */
export const GraphLink = z.object({ id: z.string(), from: z.string(), to: z.string(), edge: RunEdge, count: z.int() });
export type GraphLink = z.infer<typeof GraphLink>;

export const GraphWindow = z.object({
  graph: z.object({ rows: z.array(GraphRow), links: z.array(GraphLink) }),
  totalRows: z.int(),
  /** The first and last step of the unbroken part. Rows beyond those are joined directly to the centre. */
  range: z.object({ first: z.int(), last: z.int(), earlier: z.boolean(), later: z.boolean() }),
  /** The row to keep in view. */
  centre: z.string().optional(),
  /** The units that would fold something. */
  units: z.array(FoldUnit),
  slice: z
    .object({
      target: RunEvent,
      /** The drawn rows and links that are in it. */
      rows: z.record(z.string(), z.enum(["target", "selected", "context"])),
      links: z.array(z.string()),
      /** Over the whole run: the steps that it selects, and those that only qualify them. */
      selectedSteps: z.int(),
      contextSteps: z.int(),
      followsContext: z.boolean(),
      gaps: z.array(Gap),
      totalGaps: z.int(),
    })
    .optional(),
});
export type GraphWindow = z.infer<typeof GraphWindow>;

export const Lane = z.enum(["plan", "tool", "world", "human", "policy", "recovery"]);
export type Lane = z.infer<typeof Lane>;

/** A place on the time axis, once its waits are folded: 0 at the run's start and 1 at its end. */
const place = z.number().min(0).max(1);

export const TimelineQuery = z.strictObject({
  from: place.optional(),
  to: place.optional(),
  /** The id of an event that is never merged with others. */
  event: z.string().optional(),
});
export type TimelineQuery = z.infer<typeof TimelineQuery>;

export const Timeline = z.object({
  /** False where the source has no real times. Each step then has the same width. */
  timed: z.boolean(),
  /** Steps with a time that the source does not state. */
  estimatedSteps: z.int(),
  /** Steps too close to tell apart share a mark, of which `event` is the first. */
  marks: z.array(StepCounts.extend({ lane: Lane, from: place, to: place, event: RunEvent, lastStep: z.int() })),
  /** The longest of the `totalFolds` that are in range. */
  folds: z.array(z.object({ from: place, to: place, ms: z.number() })),
  totalFolds: z.int(),
  /** `value` is in milliseconds since 1970, or else it is a step number. */
  ticks: z.array(z.object({ at: place, value: z.number() })),
});
export type Timeline = z.infer<typeof Timeline>;
