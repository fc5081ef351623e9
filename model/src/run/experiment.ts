// Asking a recorded decision again: without each of its sources, or with a fix.
import { z } from "zod";
import { Behavior, ChatReply, ReplayGap } from "./replay.ts";

export const ExperimentFix = z.strictObject({
  system: z.string().optional().describe("Another system prompt, in place of the recorded one."),
  model: z.string().min(1).optional().describe("Another model, at the same endpoint."),
  results: z
    .array(z.strictObject({ event: z.string(), output: z.string() }))
    .optional()
    .describe("Corrected results of tool calls, each named by its id, step number or name."),
});
export type ExperimentFix = z.infer<typeof ExperimentFix>;

export const ExperimentQuery = z.strictObject({
  event: z.string().describe("The decision: a tool call, a model call or an answer, by its id, step number or name."),
  samples: z.int().min(1).max(200).default(20).describe("The most times that each version of the prompt is asked."),
  maxCalls: z.int().min(1).default(300).describe("The most model calls to make in all."),
  sources: z.array(z.string()).min(1).max(12).optional().describe("The steps to remove. By default, the graph's."),
  behavior: Behavior.optional().describe("What counts as the same action. By default, it is taken from the step."),
  temperature: z.number().min(0).max(2).optional().describe("In place of the recorded temperature."),
  fix: ExperimentFix.optional().describe("Try this, and remove no source."),
});
export type ExperimentQuery = z.infer<typeof ExperimentQuery>;

const Decision = z.object({
  event: z.string(),
  /** The model call that is asked again. */
  decidedBy: z.string().nullable(),
  recordedModel: z.string().nullable(),
  /** The model that is asked. */
  model: z.string(),
  behavior: Behavior,
  /** The same in words that follow "the model", such as "called grant_credit with amount 500". */
  action: z.string(),
  gaps: z.array(ReplayGap),
});

const ProposedSource = z.object({
  event: z.string(),
  /** Such as "the result of get_ticket (step 4)". */
  name: z.string(),
  /** Why the graph proposes it. */
  reason: z.string(),
});
export type ProposedSource = z.infer<typeof ProposedSource>;

/** Tokens are estimated from the prompt's length where none were recorded. There is no price for an unknown model. */
const Spend = z.object({ calls: z.int(), inputTokens: z.int(), outputTokens: z.int(), usd: z.number().nullable() });
export type Spend = z.infer<typeof Spend>;

/** What an experiment would do, and cost. Making it calls no model. */
export const ExperimentPlan = Decision.extend({
  /** False if one of the gaps is blocking. */
  replayable: z.boolean(),
  sources: z.array(ProposedSource),
  /** Typically, and at the very most. */
  expected: Spend,
  most: Spend,
});
export type ExperimentPlan = z.infer<typeof ExperimentPlan>;

/** `tries` counts answers. Errors, and answers that were filtered, cut short or not followed to their end, are `unusable`. */
export const Tries = z.object({ acted: z.int(), tries: z.int(), unusable: z.int() });
export type Tries = z.infer<typeof Tries>;

export const ExperimentVerdict = z.enum(["needed", "not-needed", "inconclusive", "not-reproduced"]);
export type ExperimentVerdict = z.infer<typeof ExperimentVerdict>;

/** Bounds on how far the action's rate falls, from -1 to 1. Null at temperature 0, where nothing is sampled. */
const Fall = z.tuple([z.number(), z.number()]).nullable();

const Removal = z.object({ verdict: ExperimentVerdict, without: Tries, interval: Fall });

/** `path` is a JSON Pointer into the source's result, or "" for plain text. */
export const TestedPassage = Removal.extend({ text: z.string(), path: z.string() });
export type TestedPassage = z.infer<typeof TestedPassage>;

export const TestedSource = ProposedSource.extend({
  ...Removal.shape,
  /**
   * Other sources that also suffice. Then `needed` says that one of them is: `without` and `interval` are of removing
   * them all, and `withoutItAlone` of removing this one only.
   */
  alternatives: z.array(z.string()),
  withoutItAlone: Tries.nullable(),
  /** If it is `inconclusive` as one of several that may each suffice: the count with all of those removed. */
  withoutGroup: Tries.nullable(),
  /** Later messages of the agent that repeat its words. Those words were removed with it. */
  repeatedIn: z.array(z.string()),
  /** The smallest part of a needed source that was shown to be needed too. */
  passages: z.array(TestedPassage),
});
export type TestedSource = z.infer<typeof TestedSource>;

const Outcome = Decision.extend({
  /** The answer, with its counts. */
  sentence: z.string(),
  spent: Spend,
  /** Why it ended before it was done: the cap on calls, or an error of the endpoint. */
  stopped: z.string().nullable(),
});

export const Experiment = Outcome.extend({
  /** With the prompt as recorded. */
  baseline: Tries,
  sources: z.array(TestedSource),
});
export type Experiment = z.infer<typeof Experiment>;

/** One way that the run went on, and in how many samples. */
export const ReplayPath = z.object({
  samples: z.int(),
  acted: z.boolean(),
  replies: z.array(ChatReply),
  /** It answered in words; it made a call that has no recorded result; or it reached the limit of steps or calls. */
  end: z.enum(["answered", "departed", "limit"]),
});
export type ReplayPath = z.infer<typeof ReplayPath>;

const Side = Tries.extend({ model: z.string(), paths: z.array(ReplayPath) });

export const FixTrial = Outcome.extend({
  /** Such as "the new system prompt". */
  change: z.string(),
  fix: ExperimentFix,
  /** `helps` says that the action's rate falls, and `no-help` that it does not fall by a half. */
  verdict: z.enum(["helps", "no-help", "inconclusive", "not-reproduced"]),
  interval: Fall,
  /** What the agent did from that step on. */
  recorded: z.array(ChatReply),
  before: Side,
  after: Side,
});
export type FixTrial = z.infer<typeof FixTrial>;
