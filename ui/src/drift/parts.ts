import type { DriftVector } from "@headwater/model";

/** Each part's name, and what it is the share of. */
export const DRIFT_PARTS: [keyof DriftVector, string, string][] = [
  ["goal", "Goal", "useful actions that serve no goal"],
  ["nonGoal", "Non-goals", "non-goals that were pursued"],
  ["constraint", "Constraints", "constraints that were broken"],
  ["authority", "Authority", "effects with no live lease or scope"],
  ["humanDecision", "Human decisions", "reserved ones with no approval"],
  ["subjects", "Subjects", "touched subjects outside the contract"],
];
