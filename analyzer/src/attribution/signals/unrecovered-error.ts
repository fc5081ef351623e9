import { ending } from "../../phrases.ts";
import { classOfError } from "../error-class.ts";
import type { Signal } from "./signal.ts";

/** An error that nothing made up for. Of a run of failed retries, the first. */
export const unrecoveredError: Signal = function* ({ candidates, surface }) {
  for (const event of candidates) {
    if (event.details?.approval?.decision === "rejected") {
      yield { event, strength: 0.5, reason: "a person refused approval", class: "human-rejection" };
    }
    if (event.status !== "error" || event.retryOf?.status === "error" || event.kind === "outcome") continue;
    // A check only reports a fault, and the error that showed is the cause only if nothing explains it.
    const strength = event.kind === "validation" ? 0.1 : event === surface ? 0.6 : 1;
    yield { event, strength, reason: `it ${ending(event)}, and nothing made up for that`, class: classOfError(event) };
  }
};
