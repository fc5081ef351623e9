import { z } from "zod";
import { Grounding } from "./effect.ts";
import { Principal } from "./policy.ts";

/** A window of a run's steps. */
export const ConversationQuery = z.strictObject({
  /** The first step. By default, 1. */
  from: z.int().min(1).optional(),
  /** By default, 50. */
  limit: z.int().min(1).max(200).optional(),
});
export type ConversationQuery = z.infer<typeof ConversationQuery>;

/** One value's way through a run. Values that are alike, but have different origins, have different trails. */
export const Trail = z.object({
  value: z.string(),
  grounding: Grounding,
  /** The event that brought it into the run, or first stated it. Absent if it came from one of `alternatives`. */
  origin: z.string().optional(),
  alternatives: z.array(z.string()).optional(),
  derivation: z.object({ expression: z.string(), origins: z.array(z.string()) }).optional(),
  /** The first 200 steps that used it, and how many did. */
  usedBy: z.array(z.string()),
  uses: z.int(),
});
export type Trail = z.infer<typeof Trail>;

/** One leaf of a payload. A plain text is one field, with the path "". */
export const TurnField = z.object({
  path: z.string(),
  text: z.string(),
  /** Where traced values stand in the text, in UTF-16 units. In order, and never overlapping. */
  marks: z.array(z.object({ start: z.int(), end: z.int(), trail: z.string() })),
});
export type TurnField = z.infer<typeof TurnField>;

export const Turn = z.object({
  event: z.string(),
  /** A message, or an action's arguments. */
  said: z.array(TurnField),
  result: z.array(TurnField),
  /** Who said a message, or a call's result. A result that holds any of a third party's text counts as theirs. */
  principal: Principal.optional(),
  /** It is too long to give here. The event's own route has it whole. */
  cut: z.boolean().optional(),
  /** A model call whose words are given once, as the reply in the next step. */
  repliesNext: z.boolean().optional(),
});
export type Turn = z.infer<typeof Turn>;

export const Conversation = z.object({
  turns: z.array(Turn),
  /** The trails that the turns' marks name. */
  trails: z.record(z.string(), Trail),
});
export type Conversation = z.infer<typeof Conversation>;
