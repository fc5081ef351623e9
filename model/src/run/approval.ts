// On whose authority an effect was made.
import { z } from "zod";
import { json } from "../records/record.ts";

/**
 * With `given`, a person said yes in time, and to each of the effect's values. With `not-compared`, the trace does not
 * show that of some values, and with `mismatched`, the yes was to others. With `inferred`, a person's message reads as
 * consent, and with `unclear`, it can be read either way. With `missing`, the contract required one that nobody
 * entitled gave. With `unknown`, what would tell was erased, not captured or unreadable.
 */
export const ApprovalStanding = z.enum([
  "given",
  "not-compared",
  "inferred",
  "unclear",
  "mismatched",
  "late",
  "rejected",
  "timed-out",
  "pending",
  "missing",
  "unknown",
]);
export type ApprovalStanding = z.infer<typeof ApprovalStanding>;

/** An argument of an effect, by JSON Pointer, that had another value in the request for approval. */
export const ApprovalDifference = z.object({ path: z.string(), asked: json, used: json });
export type ApprovalDifference = z.infer<typeof ApprovalDifference>;

export const EffectAuthority = z.object({
  /** Absent where the run has no leases, and no contract with scopes. `unknown` is as for an approval. */
  permission: z.enum(["live", "standing", "expired", "revoked", "missing", "unknown"]).optional(),
  /** Absent where none was asked for or required. */
  approval: ApprovalStanding.optional(),
  /** Only of an approval that stands as `given` or `not-compared`. */
  approvedBy: z.string().optional(),
  /** The first 20, whatever the decision. */
  approvalDifferences: z.array(ApprovalDifference).optional(),
  /** With `not-compared`: the first 20 such arguments, of the effect or the request. `""` is the whole input. */
  approvalNotCompared: z.array(z.string()).optional(),
});
export type EffectAuthority = z.infer<typeof EffectAuthority>;
