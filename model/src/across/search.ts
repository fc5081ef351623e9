// Searches across runs: what they take and what they give.
import { z } from "zod";
import { nanos } from "../records/record.ts";
import { ApprovalStanding } from "../run/approval.ts";
import { RunStatus } from "../run/details.ts";
import { EventKind, EventStatus } from "../run/event.ts";
import { StepSummary } from "./facts.ts";

export const optionalText = z.string().max(2000).optional();
export const PAGING = { limit: z.int().min(1).max(1000).optional(), cursor: z.string().optional() };

/** How many match, over all pages. */
export const PageTotal = z.object({
  total: z.int(),
  /** Only the times around this page were counted, since the rest would take long. More may match. */
  totalIsLowerBound: z.boolean(),
});
export type PageTotal = z.infer<typeof PageTotal>;

/** What narrows any question across runs. Times are as `timeRange` reads them. */
export const RunScope = z.strictObject({
  since: optionalText.describe(
    "The start of a range of time: an age such as 2h, a date, or ISO 8601, in UTC unless it has an offset. A run is in the range if it was under way then, and a step if it started then.",
  ),
  until: optionalText.describe(
    "The end of the range, which is not part of it. The same date, minute or second in since and until means all of it.",
  ),
  service: optionalText,
  agent: optionalText,
  task: optionalText,
});
export type RunScope = z.infer<typeof RunScope>;

/** A run matches if it meets every part that is given. In a tool or a resource, `*` stands for any text. */
export const RunSearch = RunScope.extend({
  status: RunStatus.optional(),
  model: optionalText.describe("Only runs that called this model."),
  version: optionalText.describe("Only runs of this version of the agent."),
  user: optionalText.describe(
    "Only runs for this user, as `user.id`, `enduser.id` or a framework's like attribute has it.",
  ),
  attribute: z
    .union([z.string(), z.array(z.string()).max(20)])
    .optional()
    .describe(
      "KEY=VALUE. Only runs with this attribute on a resource or on any span. With several, runs that have them all.",
    ),
  tool: optionalText,
  finding: optionalText,
  /** Whether it has a finding of high or medium severity. */
  attention: z.boolean().optional(),
  lowScore: z.boolean().optional(),
  resource: optionalText,
  incident: optionalText,
  /** Part of its name, id or headline, or of any message, argument or result. */
  text: optionalText,
});
export type RunSearch = z.infer<typeof RunSearch>;

export const RunSort = z.enum(["newest", "cost", "duration", "tokens"]);
export type RunSort = z.infer<typeof RunSort>;

export const UnsearchedRuns = z.object({
  /** Runs that a filter on an attribute left out, but that may have it: they have too many values to index, or no analysis. */
  unsearchedRuns: z.int(),
});

/** Buckets of equal width, oldest first, with the empty ones. Each is `[start, end)`. */
export const Histogram = z.array(
  z.object({
    start: nanos,
    end: nanos,
    /** Those that started in it. The first bucket also has those that were under way at `since`. */
    runs: z.int(),
    failed: z.int(),
    /** Those of earlier buckets that were still under way. A search for the bucket's range finds them too. */
    ongoing: z.object({ runs: z.int(), failed: z.int() }),
  }),
);
export type Histogram = z.infer<typeof Histogram>;

export const Facet = z.enum(["status", "service", "agent", "task", "tool", "finding", "model", "user", "version"]);
export type Facet = z.infer<typeof Facet>;

/** The commonest values first. */
export const Tally = z.array(z.object({ value: z.string(), runs: z.int() }));
export type Tally = z.infer<typeof Tally>;

export const Facets = z.object({
  total: z.int(),
  /** Each is counted without its own filter, so that it shows what choosing another value would give. */
  facets: z.record(Facet, Tally),
  histogram: Histogram,
});
export type Facets = z.infer<typeof Facets>;

/** `since` and `until` are about the step's own start. */
export const StepSearch = RunScope.extend({
  run: optionalText,
  kind: EventKind.optional(),
  status: EventStatus.optional(),
  tool: optionalText,
  resource: optionalText,
  effect: z.boolean().optional(),
  approval: ApprovalStanding.optional(),
  unauthorized: z
    .boolean()
    .optional()
    .describe(
      "Only effects that were not properly authorized: the approval is missing, mismatched, late, rejected, timed out or pending, or the permission is missing, expired or revoked.",
    ),
  text: optionalText,
});
export type StepSearch = z.infer<typeof StepSearch>;
export const StepFilter = StepSearch.extend(PAGING);
export type StepFilter = z.infer<typeof StepFilter>;

export const FoundStep = StepSummary.extend({
  run: z.object({
    id: z.string(),
    /** One of its traces, which names it where its id cannot. */
    traceId: z.string(),
    name: z.string(),
    service: z.string().optional(),
    agent: z.string().optional(),
  }),
});
export type FoundStep = z.infer<typeof FoundStep>;

/** The runs in a range that an answer across runs could not see whole. */
export const UnseenRuns = z.object({
  /** How many have lost something to erasure that might have matched. */
  erasedRuns: z.int(),
  /** How many could not be analysed, so that none of their steps is known. */
  unanalysedRuns: z.int(),
});
export type UnseenRuns = z.infer<typeof UnseenRuns>;

/** Newest first. */
export const StepPage = z.object({
  steps: z.array(FoundStep),
  ...PageTotal.shape,
  ...UnseenRuns.shape,
  nextCursor: z.string().nullable(),
});
export type StepPage = z.infer<typeof StepPage>;
