import { z } from "zod";
import { nanos } from "../records/record.ts";

const Group = z.object({
  runs: z.int(),
  /** Those with a current review, and those in which it found a fault that needs attention. */
  reviewed: z.int(),
  faulted: z.int(),
});

export const JudgeFailure = z.object({ at: nanos, reason: z.string() });
export type JudgeFailure = z.infer<typeof JudgeFailure>;

/** How much of the runs has been checked, and by what. */
export const Coverage = z.object({
  checks: z.object({
    runs: z.int(),
    /** Each run is in one of these four. The rules could read all of it; content is missing; it has not ended; it has no analysis. */
    checked: z.int(),
    withoutContent: z.int(),
    unfinished: z.int(),
    unanalysed: z.int(),
    /** Of the checked runs, those under a policy that has checks. */
    underPolicy: z.int(),
  }),
  /** Null unless the judge's endpoint failed when it was last asked about this project. */
  judgeFailure: JudgeFailure.nullable(),
  /** Null if this server has none. The tokens are those of all projects, in the present day of UTC. */
  judge: z.object({ model: z.string(), sample: z.number(), dailyTokens: z.int(), tokensToday: z.int() }).nullable(),
  /** Runs that a finding, an error or a low score points at; the others, which are sampled; those that a person chose. */
  pointed: Group,
  sampled: Group,
  asked: Group,
  /** How many it would fault if it reviewed them all. Null while a group has runs and too few reviews. */
  estimatedFaulted: z.int().nullable(),
});
export type Coverage = z.infer<typeof Coverage>;
