import type { Coverage } from "../across/reviews.ts";
import { oneLine, plural } from "../plumbing/text.ts";
import type { Review } from "../run/opinion.ts";

/** What the judge made of a run. No review is never taken for a clean one. */
export function reviewWords(review?: Review | null): string {
  if (!review) return "The judge has not reviewed this run.";
  const { model, faults, isCurrent, steps, unreadSteps, droppedClaims } = review;
  const judge = `The judge ${oneLine(model, 100)}`;
  if (faults === null) return `${judge} reviewed this run, and what it said has been erased.`;
  return [
    `${judge} found ${faults === 0 ? (droppedClaims > 0 ? "no fault that stands" : "nothing that needs attention") : plural(faults, "fault")}.`,
    !isCurrent && `It read the run as it stood at step ${steps}, and the run has changed since.`,
    unreadSteps > 0 && `The run is too long for it, so it read ${plural(unreadSteps, "step")} in part or not at all.`,
    droppedClaims > 0 &&
      `${plural(droppedClaims, "claim")} of its did not quote the trace rightly, and ${droppedClaims === 1 ? "was" : "were"} thrown out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Undefined if no judge has anything to do with these runs. */
export function coverageWords({ judge, pointed, sampled, asked, estimatedFaulted }: Coverage): string | undefined {
  const total = (count: "runs" | "reviewed" | "faulted"): number => pointed[count] + sampled[count] + asked[count];
  const [runs, reviewed] = [total("runs"), total("reviewed")];
  if (!judge && reviewed === 0) return undefined;
  return [
    `The judge has reviewed ${reviewed.toLocaleString("en-US")} of ${plural(runs, "finished run")}, and faults ${total("faulted").toLocaleString("en-US")}.`,
    reviewed < runs &&
      estimatedFaulted !== null &&
      `Going by those, it would fault about ${estimatedFaulted.toLocaleString("en-US")} of them all.`,
    judge &&
      judge.tokensToday >= judge.dailyTokens * NEARLY &&
      `It has used ${Math.floor((100 * judge.tokensToday) / judge.dailyTokens)}% of today's tokens.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const NEARLY = 0.8;
