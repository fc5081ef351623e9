import { type Finding, groupBy, needsAttention, type RunStatus } from "@headwater/model";

/** Those for which the run needs attention, the worst first. Drift only sums up others, and a live run may yet undo one. */
export function firmFindings(findings: Finding[], status: RunStatus): Finding[] {
  const firm = findings.filter((finding) => needsAttention(finding) && !(finding.provisional && status === "running"));
  const shown = firm.filter(({ basis }) => basis !== "model");
  const own = shown.filter(({ rule }) => rule !== "drift");
  // What the trace shows comes before what a model makes of it.
  return [...(own.length > 0 ? own : shown), ...firm.filter(({ basis }) => basis === "model")];
}

export const worstFinding = (findings: Finding[], status: RunStatus): Finding | undefined =>
  firmFindings(findings, status)[0];

/** Those that need attention, by the id of the event at fault. */
export function findingsByEvent(findings: Finding[]): Map<string, Finding[]> {
  return groupBy(
    findings.filter((finding) => needsAttention(finding) && finding.rule !== "drift"),
    ({ events }) => events[0],
  );
}
