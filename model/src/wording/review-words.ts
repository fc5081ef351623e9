import { oneLine, plural } from "../plumbing/text.ts";
import type { Review } from "../run/opinion.ts";

/** What the judge made of a run. No review is never taken for a clean one. */
export function reviewWords(review: Review | undefined): string {
  if (!review) return "The judge has not reviewed this run.";
  const { model, faults, isCurrent, steps, unreadSteps, droppedClaims } = review;
  const judge = `The judge ${oneLine(model, 100)}`;
  if (faults === null) return `${judge} reviewed this run, and what it said has been erased.`;
  return [
    `${judge} found ${faults === 0 ? "nothing that needs attention" : plural(faults, "fault")}.`,
    !isCurrent && `It read the run as it stood at step ${steps}, and the run has changed since.`,
    unreadSteps > 0 && `The run is too long for it, so it did not read ${plural(unreadSteps, "step")}.`,
    droppedClaims > 0 &&
      `${plural(droppedClaims, "claim")} of its did not quote the trace rightly, and ${droppedClaims === 1 ? "was" : "were"} thrown out.`,
  ]
    .filter(Boolean)
    .join(" ");
}
