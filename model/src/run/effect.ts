import { z } from "zod";
import { json } from "../records/record.ts";
import { EffectAuthority } from "./approval.ts";
import { Reversibility } from "./details.ts";
import { EventStatus } from "./event.ts";
import { Principal } from "./policy.ts";

export const Grounding = z.enum(["copied", "derived", "ungrounded", "trivial", "unknown"]);
export type Grounding = z.infer<typeof Grounding>;

/** One leaf of an event's input, and where it came from. */
export const Argument = z.object({
  /** A JSON Pointer. */
  path: z.string(),
  value: json,
  grounding: Grounding,
  /**
   * The event that brought the value into the run. For an ungrounded value, the one that made it up. A copied value
   * has none if no holder clearly wins.
   */
  origin: z.string().optional(),
  /** For a copied value with an origin: who said it there, if the trace can tell. */
  principal: Principal.optional(),
  /** Where it stood in the origin, and the text around it. */
  originPath: z.string().optional(),
  excerpt: z.string().optional(),
  /** Other events that held it. With no `origin`, it came from one of these. */
  alternatives: z.array(z.string()).optional(),
  /** For a derived value: the sum, such as "305 - 250", and the events that gave its operands. */
  derivation: z.object({ expression: z.string(), origins: z.array(z.string()) }).optional(),
  confidence: z.number().optional(),
});
export type Argument = z.infer<typeof Argument>;

export const Shortfall = z.enum(["pending", "dry-run", "partial"]);
export type Shortfall = z.infer<typeof Shortfall>;

export const Effect = z.object({
  event: z.string(),
  tool: z.string(),
  status: EventStatus,
  /** Inferred: the call returned with no error, but its work was not done, or not all of it. */
  shortfall: Shortfall.optional(),
  basis: z.enum(["declared", "policy", "inferred"]),
  /** Why it counts as an effect. */
  reason: z.string(),
  reversibility: Reversibility,
  ...EffectAuthority.shape,
  arguments: z.array(Argument),
});
export type Effect = z.infer<typeof Effect>;
