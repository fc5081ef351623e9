import { findMiscounts } from "../../../judge/values/miscounts.ts";
import { findMisreadings } from "../../../judge/values/misreadings.ts";
import { isAction } from "../../../read/event.ts";
import type { Signal } from "./signal.ts";

/** A value or a count that contradicts the result which the agent was shown. */
export const misreadResult: Signal = (failure) => {
  const models = failure.candidates.filter((event) => event.kind === "model");
  const found = [...findMisreadings(failure, failure.candidates.filter(isAction)), ...findMiscounts(models)];
  return found.map(({ reader, source, action, description }) => ({
    event: reader,
    strength: 1,
    isProof: true,
    reason: `the agent ${description}`,
    class: "misread-observation",
    evidence: [source, action],
  }));
};
