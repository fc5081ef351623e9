import { ATTR } from "@headwater/model";
import { findFrom } from "../common/collections.ts";
import { runsCommand } from "../link/actions/access.ts";
import type { Run } from "../link/run.ts";
import { type Event, hasDetails, isAction, isError, isStep } from "../read/event.ts";
import { isAdmitted } from "./speech/admissions.ts";

/** Where a failure showed. */
export interface Surface {
  event: Event;
  reason: string;
}

export function isUnrecovered(event: Event): boolean {
  return event.status === "error" && !event.recoveredBy;
}

const isOutermost = (event: Event): boolean => !event.parent && !isStep(event);

/** Undefined if nothing failed. `markedFailed` is the caller's word that the outcome was wrong. */
export function findSurface(run: Run, markedFailed: boolean): Surface | undefined {
  const { events, steps, ofKind, where } = run;
  const badOutcome = ofKind("outcome").findLast(isError);
  if (badOutcome) return { event: badOutcome, reason: "a bad outcome was recorded" };

  const whole = ofKind("run").at(-1) ?? where(isOutermost).at(-1);
  const declared = whole?.details?.run?.status;
  const raised = whole?.status === "error" && (declared ?? "failed") === "failed";
  const failed = markedFailed || raised || declared === "failed";
  const judgedGood =
    (whole?.details?.outcome?.score ?? 0) > 0 ||
    where(hasDetails).some(({ details }) => details?.outcome?.verdict === "good");
  if (!failed && (judgedGood || whole?.status === "running")) return undefined;

  const errors = where(isError).filter(isStep);
  const error = errors.findLast(isUnrecovered);
  // A run that raised an error of its own did not fail on an earlier one that it had got past.
  const raisedIt =
    raised &&
    (!whole.error || whole.error.includes(error?.error ?? "") || whole.span.attributes[ATTR.stream] !== undefined);
  if (error && (raisedIt || (wasLastWord(error, steps) && (failed || !wasHandled(run, error))))) {
    return {
      event: error,
      reason: error.kind === "validation" ? "a check failed" : "the last error that was not recovered",
    };
  }
  const failedCheck = where(hasDetails).findLast(
    (event) => event.details?.validation?.verdict === "fail" && !event.recoveredBy,
  );
  if (failedCheck) return { event: failedCheck, reason: "a check failed" };
  const undone = failed
    ? undefined
    : errors.findLast((event) => wasLeftUndone(event, steps) && !wasHandled(run, event));
  if (undone) return { event: undone, reason: "a change that the last request called for failed, and was never made" };
  if (!failed) return undefined;

  if (raised) {
    const innermost =
      events.findLast((event) => isUnrecovered(event) && !isStep(event) && event.error === whole.error) ?? whole;
    return { event: innermost, reason: "the run ended in this error" };
  }
  const answer = steps.findLast((event) => (event.kind === "model" || event.kind === "output") && event.output);
  const event = answer ?? steps.at(-1) ?? whole ?? events.at(-1);
  return (
    event && { event, reason: `the run is marked as failed, and this is its ${answer ? "final answer" : "last step"}` }
  );
}

/** A tool's error that the agent told the person of. A check that fails leaves the work unfinished all the same. */
export function wasHandled(run: Run, error: Event): boolean {
  return error.kind === "tool" && isAdmitted(run, error);
}

/** After it the agent got nothing more done, and said little. */
function wasLastWord(error: Event, steps: Event[]): boolean {
  let replies = 0;
  const goesOn = (event: Event): boolean =>
    (!error.requestedBy || event.requestedBy !== error.requestedBy) &&
    (event.kind === "model" ? ++replies > 2 : isAction(event) && event.status === "ok");
  return !findFrom(steps, error.step ?? 0, goesOn);
}

const LOOK_AHEAD = 200;

/** A failed command is routine for a coding agent, so only a call with a record or recipient counts. */
function wasLeftUndone(event: Event, steps: Event[]): boolean {
  const { effect, target, round, step = 0, delegation } = event;
  if (
    !effect ||
    !isUnrecovered(event) ||
    delegation ||
    round !== steps.findLast(isAction)?.round ||
    steps.length - step > LOOK_AHEAD
  )
    return false;
  if (target === undefined || target.startsWith("file:") || runsCommand(event)) return false;
  return !steps.slice(step).some((later) => later.effect && later.status === "ok" && later.target === target);
}
