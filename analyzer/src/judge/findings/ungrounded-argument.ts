import { listed } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { quoted } from "../../link/phrases.ts";
import { isEffect } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

export const ungroundedArgument: Rule = {
  name: "ungrounded-argument",
  severity: "high",
  basis: "inferred",
  advice: "Check the value against the system of record, and have the agent look it up or ask for it.",
  *find({ where, uses }) {
    for (const event of where(isEffect)) {
      // A file that could be changed was there, however the agent came by its name.
      if (event.status === "ok" && event.reads?.some(({ id }) => id.startsWith("file:"))) continue;
      const madeUp = uses[event.index].filter(
        ({ whole, grounding, contradicts }) => whole && grounding === "ungrounded" && !contradicts,
      );
      if (madeUp.length === 0) continue;
      const values = madeUp.map(({ key, value }) => `${key ? `${key} ` : ""}${quoted(value.text, 60)}`);
      const mayBeSum = madeUp.every(({ value }) => value.type === "number" || value.type === "date");
      yield {
        message: `used ${listed(unique(values))}, which first appeared in the model's own output.${mayBeSum ? " It may be a calculation that could not be retraced." : ""}`,
        events: [event, ...madeUp.map(({ origin }) => origin?.event ?? event.requestedBy)],
        // A refused call did no harm.
        severity: event.status === "error" || mayBeSum ? "medium" : "high",
      };
    }
  },
};
