import { stepName } from "../../phrases.ts";
import type { Signal } from "./signal.ts";

/** The step whose work the failed check, or the bad outcome, was about. */
export const failedCheck: Signal = function* ({ surface, graph }) {
  if (surface.status !== "error") return;
  const subjects = graph
    .into(surface)
    .filter(({ kind, relation }) => relation === "verifies" || relation === "outcome-of" || kind === "resource");
  for (const { from, confidence } of subjects) {
    yield {
      event: from,
      strength: confidence / Math.sqrt(subjects.length),
      reason: `it did the work that ${stepName(surface)} found at fault`,
      class: "verification",
      evidence: [surface],
    };
  }
};
