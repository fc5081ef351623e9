import { z } from "zod";

const Group = z.object({
  runs: z.int(),
  /** Those with a current review, and those in which it found a fault that needs attention. */
  reviewed: z.int(),
  faulted: z.int(),
});

/** How much the judge has seen of the finished runs. */
export const Coverage = z.object({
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
