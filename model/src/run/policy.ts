import { z } from "zod";
import { Contract } from "./contract.ts";
import { Reversibility } from "./details.ts";

const positive = z.number().positive();

/** Who said a text. `record` is a system of record, and `third-party` is anyone else whose words the agent fetched. */
export const Principal = z.enum(["operator", "person", "agent", "record", "third-party"]);
export type Principal = z.infer<typeof Principal>;

/** A contract and settings for agents that declare none. The first policy whose `service` and `agent` match applies. */
export const Policy = Contract.extend({
  service: z.string().optional(),
  agent: z.string().optional(),
  /** By tool name. `none` says that a tool only reads. */
  effects: z.record(z.string(), Reversibility.or(z.literal("none"))).optional(),
  /** Whose words a result holds, by `tool` or `tool/field`. */
  principals: z.record(z.string(), Principal).optional(),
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
