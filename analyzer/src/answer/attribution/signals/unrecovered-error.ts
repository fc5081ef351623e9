import { classOfError, mayFollowFromWrite } from "../../../judge/error-class.ts";
import { runsCommand } from "../../../link/actions/access.ts";
import { ending } from "../../../link/phrases.ts";
import { type Event, isAction } from "../../../read/event.ts";
import type { Failure, Signal } from "./signal.ts";

/** An error that nothing made up for. Of a run of failed retries, the first. */
export const unrecoveredError: Signal = function* (failure) {
  for (const event of failure.candidates) {
    if (event.details?.approval?.decision === "rejected") {
      yield {
        event,
        strength: 0.5,
        isProof: event === failure.surface,
        reason: "a person refused approval",
        class: "human-rejection",
      };
    }
    if (event.status !== "error" || event.retryOf?.status === "error" || event.kind === "outcome") continue;
    const wasIgnored = isIgnored(event, failure);
    // A refusal or a crash is most often the sign of an earlier mistake. An outage is nobody's.
    const isOutage = !mayFollowFromWrite(event) && !runsCommand(event) && failure.surface.status === "error";
    yield {
      event,
      strength: harmOf(event, failure, wasIgnored),
      isProof: (wasIgnored && !runsCommand(event)) || (isOutage && failure.upstream.has(event)),
      reason: `it ${ending(event)}, and nothing made up for that`,
      class: classOfError(event),
    };
  }
};

const STEPS_AFTER = 20;

function harmOf(error: Event, { surface, upstream }: Failure, wasIgnored: boolean): number {
  // A check only reports a fault, and the error that showed is the cause only if nothing explains it.
  if (error.kind === "validation") return 0.1;
  if (mayFollowFromWrite(error) && error.causes.some((edge) => edge.kind === "resource")) return 0.3;
  if (error === surface) return 0.45;
  return error.effect || upstream.has(error) || wasIgnored ? 1 : 0.5;
}

/** The agent went ahead with another change to the same target, or guessed what it had failed to learn. */
function isIgnored(error: Event, { steps, uses }: Failure): boolean {
  const later = steps.slice(error.step, (error.step ?? 0) + STEPS_AFTER).filter(isAction);
  const wentAhead =
    error.target !== undefined &&
    later.some((step) => step.effect && step.target === error.target && step.name !== error.name);
  const guessedInstead = later
    .slice(0, 1)
    .some((step) => uses[step.index].some((use) => use.whole && use.grounding === "ungrounded"));
  return wentAhead || guessedInstead;
}
