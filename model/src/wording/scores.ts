import { oneLine } from "../plumbing/text.ts";
import type { Score } from "../run/score.ts";

/** "helpfulness: fail, 0.2 of 1" */
export function scoreWords({ name, score, value, label }: Score): string {
  const parts = [label && oneLine(label, 200), typeof score === "number" ? `${score} of 1` : score, value];
  return `${oneLine(name, 200)}: ${parts.filter((part) => part !== undefined).join(", ") || "no result"}`;
}
