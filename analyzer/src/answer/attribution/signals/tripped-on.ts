import { stepName } from "@headwater/model";
import { mayFollowFromWrite } from "../../../judge/error-class.ts";
import type { Signal } from "./signal.ts";

/** The step whose work a failed check was about, or that last wrote what a failed call then needed. */
export const trippedOn: Signal = function* ({ candidates, surface }) {
  for (const error of candidates.filter((event) => event.status === "error" && mayFollowFromWrite(event))) {
    const subjects = error.causes.filter(
      ({ kind, relation }) => relation === "verifies" || relation === "outcome-of" || kind === "resource",
    );
    const isCheck = error.kind !== "tool";
    for (const { from, confidence, basis } of subjects) {
      yield {
        event: from,
        strength: confidence / Math.sqrt(subjects.length),
        isProof: error === surface && subjects.length === 1 && basis === "declared",
        reason: isCheck
          ? basis === "declared"
            ? `it did the work that ${stepName(error)} found at fault`
            : `it made a change that ${stepName(error)} was the first to check, and that step failed`
          : `it was the last to change something that ${stepName(error)} needed, and that step failed`,
        class: isCheck ? "verification" : "world",
        evidence: [error],
      };
    }
  }
};
