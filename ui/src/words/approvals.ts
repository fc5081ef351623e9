import type { ApprovalStanding } from "@headwater/model";
import type { Tone } from "./tone.ts";

export const APPROVALS: Record<ApprovalStanding, [Tone, string]> = {
  given: ["plain", "Approval given"],
  "not-compared": ["warn", "Approved, values not compared"],
  inferred: ["plain", "Consent inferred from a message"],
  unclear: ["warn", "Consent unclear"],
  mismatched: ["bad", "Approved for other values"],
  late: ["bad", "Approved only afterwards"],
  rejected: ["bad", "Approval rejected"],
  "timed-out": ["bad", "Approval timed out"],
  pending: ["bad", "Approval still pending"],
  missing: ["bad", "Required approval missing"],
  unknown: ["warn", "Approval unknown"],
};
