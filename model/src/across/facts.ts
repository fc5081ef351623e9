// What the analyzer says about one run so that questions across runs need not analyse it again.
import { z } from "zod";
import { nanos } from "../records/record.ts";
import { EffectAuthority } from "../run/approval.ts";
import { Resource } from "../run/details.ts";
import { Effect } from "../run/effect.ts";
import { EventKind, EventStatus } from "../run/event.ts";
import { FindingKind } from "../run/finding-kind.ts";
import type { Finding } from "../run/report.ts";
import type { SourceRecord } from "./track-record.ts";

/** The most that a step's name keeps, on one line. */
export const STEP_NAME_LENGTH = 200;

/** A step as lists across runs show it. */
export const StepSummary = z.object({
  event: z.string(),
  step: z.int(),
  kind: EventKind,
  /** For a tool call, the tool. */
  name: z.string(),
  status: EventStatus,
  /** Null where the source holds no real times. */
  start: nanos.nullable(),
  end: nanos.nullable(),
  actor: z.string().optional(),
  model: z.string().optional(),
  /** Of the tool or, failing that, of the agent that ran it. */
  version: z.string().optional(),
  preview: z.string(),
  error: z.string().optional(),
  recovered: z.boolean().optional(),
  reads: z.array(Resource),
  writes: z.array(Resource),
  /** The trace does not state those resources; they were read from the arguments. */
  resourcesInferred: z.boolean(),
  /** The lease that it granted, renewed or revoked, or that it acted under. */
  lease: z.string().optional(),
  effect: Effect.pick({ basis: true, reversibility: true, shortfall: true })
    .extend({
      /** JSON text with every field, in which long texts and lists are shortened. */
      arguments: z.string().optional(),
      target: z.string().optional(),
      idempotencyKey: z.string().optional(),
      deduplicated: z.boolean().optional(),
      sandbox: z.boolean().optional(),
      /** The high and medium findings that fault it, less those that were dismissed. */
      findings: z.array(FindingKind).optional(),
      ...EffectAuthority.shape,
    })
    .optional(),
});
export type StepSummary = z.infer<typeof StepSummary>;

export interface StepFacts extends StepSummary {
  /** The specific values in its arguments or words. */
  values: string[];
  /** The steps that it depends on directly, by strong edges. */
  causes: number[];
  /** What it said, was given and gave back. */
  text: string;
}

/** What runs must share to be one incident. It holds nothing that is particular to one run. */
export const CauseSignature = z.object({
  /** If false, no cause stood out, and the rest is only a lead. */
  clear: z.boolean(),
  /** The agent or, failing that, the service. */
  agent: z.string(),
  /** A tool, or a kind of event. */
  place: z.string(),
  /** The leading attribution signal, `finding`, `check` or `opinion`. For a lead: `error`, `first-effect` or `no-effect`. */
  reason: z.string(),
  /** The error with its values masked, the argument at fault, the finding's rule, the check's name, or the opinion's title. */
  detail: z.string(),
});
export type CauseSignature = z.infer<typeof CauseSignature>;

export const Cause = z.object({
  signature: CauseSignature,
  /** The signature in words. */
  title: z.string(),
  /** The first suspect or, with no clear cause, the step that the lead is about. */
  event: z.string(),
  /** How the failure showed, with its values masked. */
  surface: z.string(),
});
export type Cause = z.infer<typeof Cause> & {
  /** The run's first finding of this kind, if the cause is one. */
  finding?: Finding;
  /** Of that finding or, for the cause of a failure, of the run's worst. */
  severity?: Finding["severity"];
  /** It is an error that nothing earlier explains. */
  rootCauseUnknown?: true;
};

/**
 * The most that erasure took from a run: content; the arguments that alone showed whether a call was an effect; whole
 * records; or a trace's root span, without which nothing shows when the erased records happened, or whose they were.
 */
export type ErasureLoss = "content" | "effects" | "records" | "root";

/** What some calls of one model or tool used. Both names are empty where the trace does not say whose it was. */
export interface Spending {
  model: string;
  tool: string;
  /** When the first began, or "0". */
  at: string;
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
  unpricedCalls: number;
  unpricedTokens: number;
  /** Calls whose tokens are not recorded. */
  uncountedCalls: number;
}

export interface RunFacts {
  erased?: ErasureLoss;
  steps: StepFacts[];
  findings: Finding[];
  sources: SourceRecord[];
  /** One for each incident that the run is in, with the events at fault. The first is that of its headline. */
  causes: (Cause & { flagged: string[] })[];
  /** For a completed run: the lead that it shares with failed ones, which shows how much that lead says. */
  lookalike?: CauseSignature;
  /** The agent's version. */
  version?: string;
  models: string[];
  user?: string;
  /** Each is `KEY=VALUE`, or says what was left out: see `ANY_ATTRIBUTE`. */
  attributes: string[];
  spending: Spending[];
  /** Figures by name. One that the trace cannot support is left out. */
  measures: Record<string, number>;
  /** Each change in its declared progress. */
  progress: { step: number; gain: number }[];
  /** What its actions did, in terms that other runs of its task would share. Empty if it names no task. */
  traits: string[];
}
