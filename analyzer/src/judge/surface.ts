import { ATTR } from "@headwater/model";
import { count } from "../common/collections.ts";
import { runsCommand } from "../link/actions/access.ts";
import type { Run } from "../link/run.ts";
import { type Event, isAction, isStep } from "../read/event.ts";

/** Where a failure showed. */
export interface Surface {
  event: Event;
  reason: string;
}

export function isUnrecovered(event: Event): boolean {
  return event.status === "error" && !event.recoveredBy;
}

/** Undefined if nothing failed. `markedFailed` is the caller's word that the outcome was wrong. */
export function findSurface({ events, steps }: Run, markedFailed: boolean): Surface | undefined {
  const badOutcome = steps.findLast((event) => event.kind === "outcome" && event.status === "error");
  if (badOutcome) return { event: badOutcome, reason: "a bad outcome was recorded" };

  const whole =
    events.findLast((event) => event.kind === "run") ?? events.findLast((event) => !event.parent && !isStep(event));
  const declared = whole?.details?.run?.status;
  const raised = whole?.status === "error" && (declared ?? "failed") === "failed";
  const failed = markedFailed || raised || declared === "failed";
  const judgedGood =
    (whole?.details?.outcome?.score ?? 0) > 0 || steps.some(({ details }) => details?.outcome?.verdict === "good");
  if (!failed && (judgedGood || whole?.status === "running")) return undefined;

  const error = steps.findLast(isUnrecovered);
  // A run that raised an error of its own did not fail on an earlier one that it had got past.
  const raisedIt =
    raised &&
    (!whole.error || whole.error.includes(error?.error ?? "") || whole.span.attributes[ATTR.stream] !== undefined);
  if (error && (raisedIt || wasLastWord(error, steps))) {
    return {
      event: error,
      reason: error.kind === "validation" ? "a check failed" : "the last error that was not recovered",
    };
  }
  const failedCheck = steps.findLast((event) => event.details?.validation?.verdict === "fail" && !event.recoveredBy);
  if (failedCheck) return { event: failedCheck, reason: "a check failed" };
  const undone = failed ? undefined : steps.findLast((event) => wasLeftUndone(event, steps));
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

/** After it the agent got nothing more done, and said little. */
function wasLastWord(error: Event, steps: Event[]): boolean {
  const after = steps
    .slice(error.step)
    .filter((event) => !error.requestedBy || event.requestedBy !== error.requestedBy);
  return (
    !after.some((event) => isAction(event) && event.status === "ok") &&
    count(after, ({ kind }) => kind === "model") <= 2
  );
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
