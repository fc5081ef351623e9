import { type Finding, needsAttention, type RunStatus } from "@headwater/model";

/** The finding for which the run needs attention. Drift only sums up others, and a live run may yet undo one. */
export function worstFinding(findings: Finding[], status: RunStatus): Finding | undefined {
  const firm = findings.filter((finding) => needsAttention(finding) && !(finding.provisional && status === "running"));
  // What the trace shows comes before what a model makes of it.
  const shown = firm.filter(({ basis }) => basis !== "model");
  return shown.find(({ rule }) => rule !== "drift") ?? shown[0] ?? firm[0];
}
