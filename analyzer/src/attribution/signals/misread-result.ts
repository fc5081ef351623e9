import { oneLine } from "@headwater/model";
import { stepName } from "../../phrases.ts";
import { findMisreadings } from "../../values/misreadings.ts";
import type { Signal } from "./signal.ts";

/** A value that contradicts the record that it is used with. */
export const misreadResult: Signal = function* (failure) {
  for (const { action, reader, source, ...texts } of findMisreadings(failure)) {
    if (action.recoveredBy) continue;
    const [id, field, used, actual, belongsTo] = [
      texts.id,
      texts.field,
      texts.used,
      texts.actual,
      texts.belongsTo ?? "",
    ].map((text) => oneLine(text, 60));
    yield {
      event: reader,
      strength: 1,
      reason: `the agent took ${used} as the ${field} of ${id}, but ${stepName(source)} gave ${actual}${belongsTo && ` (${used} belongs to ${belongsTo})`}`,
      class: "misread-observation",
      evidence: [source, action],
    };
  }
};
