import { z } from "zod";

/** What a list shows of a finding. */
export const FindingKind = z.object({
  rule: z.string(),
  /** The name of the constraint that it is about, or the judge's name for the fault. */
  check: z.string().optional(),
  severity: z.enum(["high", "medium", "low"]),
  /** How it is known: worked out from the content, from what the agent declared, by a policy, or by the judge. */
  basis: z.enum(["inferred", "declared", "policy", "model"]),
});
