import { z } from "zod";

const patterns = z.union([z.string(), z.array(z.string())]);
const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** Picks out actions. All given parts must hold; `*` in a pattern stands for any text. */
export const Match = z.strictObject({
  tool: patterns.optional(),
  resource: patterns.optional(),
  /** An argument's name or JSON Pointer, which the comparisons below apply to. */
  argument: z.string().optional(),
  equals: z.union([scalar, z.array(scalar)]).optional(),
  above: z.number().optional(),
  below: z.number().optional(),
  /** A check: a condition in CEL, over the call and what the agent knew. */
  if: z.string().max(4000).optional(),
  /** The argument's running total over the matching actions; with no argument, their count. */
  totalAbove: z.number().optional(),
});
export type Match = z.infer<typeof Match>;

/** Words alone are a record for people. With a match, the analyzer can check the rule too. */
export const Rule = z.union([
  z.string(),
  z.strictObject({
    name: z.string(),
    when: Match,
    by: z.string().optional(),
    /** The sentence of the agent's instructions that it stands for. */
    source: z.string().optional(),
    /** Of the finding for a constraint. By default, high. */
    severity: z.enum(["high", "medium", "low"]).optional(),
  }),
]);
export type Rule = z.infer<typeof Rule>;

/** What an agent is meant to do, and may do. */
export const Contract = z.strictObject({
  goals: z.array(z.string()).optional(),
  nonGoals: z.array(Rule).optional(),
  /** Each matches the actions that break it. */
  constraints: z.array(Rule).optional(),
  /** The scopes that the agent holds without a lease. */
  authority: z.array(z.string()).optional(),
  /** Decisions reserved for a human; `by` names which one. */
  humanDecisions: z.array(Rule).optional(),
  /** Who or what may be affected. */
  subjects: z.array(z.string()).optional(),
});
export type Contract = z.infer<typeof Contract>;
