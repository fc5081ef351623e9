import { z } from "zod";
import { nanos } from "../records/record.ts";
import { Annotation } from "./annotation.ts";
import { Attribution } from "./attribution.ts";
import { RunStatus } from "./details.ts";
import { Drift } from "./drift.ts";
import { RunEdge } from "./edge.ts";
import { Effect } from "./effect.ts";
import { RunEvent, Usage } from "./event.ts";
import { Expansion } from "./expansion.ts";
import { FindingKind } from "./finding-kind.ts";
import { Gap } from "./gap.ts";
import { Horizon } from "./horizon.ts";
import { Quote, Review } from "./opinion.ts";
import { Score } from "./score.ts";

export const Run = z.object({
  id: z.string(),
  name: z.string(),
  status: RunStatus,
  service: z.string().optional(),
  agent: z.string().optional(),
  task: z.string().optional(),
  traceIds: z.array(z.string()),
  /** Null where the source holds no real times. */
  start: nanos.nullable(),
  end: nanos.nullable(),
  /** From a file: which one, and which run in it. */
  source: z.object({ file: z.string(), index: z.int() }).optional(),
});
export type Run = z.infer<typeof Run>;

export const Finding = FindingKind.extend({
  /** The model whose opinion it is, and the words that it quoted, as the trace has them. */
  model: z.string().optional(),
  quotes: z.array(Quote).optional(),
  message: z.string(),
  advice: z.string(),
  /** A later step or record could still undo it. */
  provisional: z.boolean(),
  /** The first is the one at fault. */
  events: z.array(z.string()),
  /** The latest word of a person on it. */
  feedback: Annotation.pick({ by: true, caller: true, at: true, note: true })
    .extend({ verdict: z.enum(["confirmed", "dismissed"]) })
    .optional(),
});
export type Finding = z.infer<typeof Finding>;

export const Report = z.object({
  run: Run,
  /** Causes come before their consequences. */
  events: z.array(RunEvent),
  edges: z.array(RunEdge),
  effects: z.array(Effect),
  /** Tools of which nothing shows whether they change the world. They are taken to only read. */
  unclassifiedTools: z.array(z.string()),
  /** Null if nothing failed. */
  attribution: Attribution.nullable(),
  usage: Usage,
  expansion: Expansion,
  horizon: Horizon,
  drift: Drift,
  findings: z.array(Finding),
  gaps: z.array(Gap),
  /** Oldest first. */
  annotations: z.array(Annotation),
  scores: z.array(Score),
  /** Null if the judge has not reviewed the run. */
  review: Review.nullable(),
});
export type Report = z.infer<typeof Report>;

/** A run as a list shows it. */
export const RunSummary = Run.extend({
  /** The severity of the finding for which it needs attention, whatever its status. */
  attention: Finding.shape.severity.optional(),
  /** The cause of its failure, or else that finding, or else what it changed, in one line. */
  headline: z.string(),
  /** One of its scores is low, a person scored it under 0.5, or its agent recorded a bad outcome. */
  hasLowScore: z.boolean().default(false),
  review: Review.optional(),
  counts: z.object({
    events: z.int(),
    steps: z.int(),
    rounds: z.int(),
    modelCalls: z.int(),
    toolCalls: z.int(),
    effects: z.int(),
    errors: z.int(),
    findings: z.int(),
    gaps: z.int(),
  }),
  usage: Usage,
});
export type RunSummary = z.infer<typeof RunSummary>;
