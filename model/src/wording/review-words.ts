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

export interface CoverageLine {
  by: string;
  text: string;
  /** It tells of runs in which a fault would have been missed. */
  isGap?: boolean;
}

const count = (number: number): string => number.toLocaleString("en-US");

/** What was checked, and by what. What was not checked is never taken for fine. */
export function coverageLines(coverage: Coverage): CoverageLine[] {
  const { runs, checked, withoutContent, unfinished, unanalysed, underPolicy } = coverage.checks;
  const gap = (by: string, number: number, text: string): CoverageLine[] =>
    number > 0 ? [{ by, text: `${plural(number, "run")} ${text}`, isGap: true }] : [];
  return [
    { by: "Rules", text: `Checked ${count(checked)} of ${plural(runs, "run")} in full.` },
    ...gap("No content", withoutContent, "could not be checked in full, since messages or results are missing."),
    ...gap("Not analysed", unanalysed, "could not be checked at all."),
    ...(unfinished > 0 ? [{ by: "Unfinished", text: `${plural(unfinished, "run")} checked only so far.` }] : []),
    {
      by: "Policy",
      text: underPolicy > 0 ? `Checked ${plural(underPolicy, "run")}.` : "No policy's checks apply to these runs.",
    },
    { by: "Judge", text: judgeWords(coverage) },
  ];
}

function judgeWords({ judge, pointed, sampled, asked, estimatedFaulted }: Coverage): string {
  const total = (name: "runs" | "reviewed" | "faulted"): number => pointed[name] + sampled[name] + asked[name];
  const [runs, reviewed] = [total("runs"), total("reviewed")];
  if (!judge && reviewed === 0) return "It is off, so no model has reviewed these runs.";
  return [
    `It has reviewed ${count(reviewed)} of ${plural(runs, "finished run")}, and faults ${count(total("faulted"))}.`,
    reviewed < runs &&
      (estimatedFaulted === null
        ? "It says nothing about the rest."
        : `Going by those, it would fault about ${count(estimatedFaulted)} of them all.`),
    judge &&
      judge.tokensToday >= judge.dailyTokens * NEARLY &&
      `It has used ${Math.floor((100 * judge.tokensToday) / judge.dailyTokens)}% of today's tokens.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function judgeFailureWords({ judgeFailure }: Coverage, write: (nanos: string) => string): string | undefined {
  if (!judgeFailure) return undefined;
  return `The judge's endpoint is failing, so runs are not being reviewed. Last try, ${write(judgeFailure.at)}: ${judgeFailure.reason}`;
}

const NEARLY = 0.8;
