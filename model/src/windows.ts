// Parts of a run that are the size of a screen, however large the run is.
import { z } from "zod";
import { Edge } from "./edge.ts";
import { RunEvent } from "./event.ts";
import { Gap } from "./gap.ts";
import { Report } from "./report.ts";

/** Errors that nothing made up for, and effects, among some steps. */
const Tally = z.object({ steps: z.int(), errors: z.int(), effects: z.int() });
export type StepTally = z.infer<typeof Tally>;

export const Opening = z.object({
  report: Report,
  /** Null if the report is whole. Otherwise its lists stop at this length, and it has only the events that it cites first. */
  cutAt: z.int().nullable(),
  totals: z.object({ events: z.int(), steps: z.int(), effects: z.int(), gaps: z.int() }),
  /** The steps in order, in stretches of equal length. */
  stretches: z.array(Tally),
});
export type Opening = z.infer<typeof Opening>;

export const EventPageQuery = z.strictObject({
  offset: z.int().min(0).optional(),
  limit: z.int().min(1).max(1000).optional(),
  /** Only steps, in step order. */
  steps: z.boolean().optional(),
  /** Only events with this in their name or previews. */
  text: z.string().optional(),
  id: z.string().optional(),
});
export type EventPageQuery = z.infer<typeof EventPageQuery>;

export const EventPage = z.object({ events: z.array(RunEvent), total: z.int() });
export type EventPage = z.infer<typeof EventPage>;

export const FoldUnit = z.enum(["round", "attempt", "loop"]);
export type FoldUnit = z.infer<typeof FoldUnit>;

export const GraphQuery = z.strictObject({
  /** The id of the selection. By default, a failed run's slice is that of its failure. */
  event: z.string().optional(),
  /** The step to draw around. By default the selection, or else the first suspect. */
  at: z.int().optional(),
  impact: z.boolean().optional(),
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
  fold: Tally.extend({ unit: FoldUnit, open: z.boolean() }).optional(),
});
export type GraphRow = z.infer<typeof GraphRow>;

/** An edge between two rows. At a closed fold it stands for `count` edges of the same kind and basis. */
export const GraphLink = z.object({ id: z.string(), from: z.string(), to: z.string(), edge: Edge, count: z.int() });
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
  marks: z.array(Tally.extend({ lane: Lane, from: place, to: place, event: RunEvent, lastStep: z.int() })),
  /** The longest of the `totalFolds` that are in range. */
  folds: z.array(z.object({ from: place, to: place, ms: z.number() })),
  totalFolds: z.int(),
  /** `value` is in milliseconds since 1970, or else it is a step number. */
  ticks: z.array(z.object({ at: place, value: z.number() })),
});
export type Timeline = z.infer<typeof Timeline>;
