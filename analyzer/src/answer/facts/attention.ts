import { type Finding, needsAttention, type RunStatus } from "@headwater/model";

/** The finding for which the run needs attention. Drift only sums up others, and a live run may yet undo one. */
export function worstFinding(findings: Finding[], status: RunStatus): Finding | undefined {
  const firm = findings.filter((finding) => needsAttention(finding) && !(finding.provisional && status === "running"));
  return firm.find(({ rule }) => rule !== "drift") ?? firm[0];
}
