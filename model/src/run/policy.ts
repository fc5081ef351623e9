import { z } from "zod";
import { Contract } from "./contract.ts";
import { Reversibility } from "./details.ts";

const positive = z.number().positive();

/** A contract and settings for agents that declare none. The first policy whose `service` and `agent` match applies. */
export const Policy = Contract.extend({
  service: z.string().optional(),
  agent: z.string().optional(),
  /** By tool name. `none` says that a tool only reads. */
  effects: z.record(z.string(), Reversibility.or(z.literal("none"))).optional(),
  drift: z.strictObject({ window: z.int().min(1).max(1000).optional(), threshold: positive.optional() }).optional(),
  expansion: z
    .strictObject({ completion: z.number(), knowledge: z.number(), risk: z.number(), options: z.number() })
    .partial()
    .optional(),
  /** What H* is scaled by, and its three weights. */
  horizon: z
    .strictObject({
      maxDepth: positive,
      maxValidationDistance: positive,
      maxBlast: positive,
      weights: z.tuple([z.number(), z.number(), z.number()]).optional(),
    })
    .optional(),
});
export type Policy = z.infer<typeof Policy>;
