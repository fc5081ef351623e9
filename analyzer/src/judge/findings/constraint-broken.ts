import { listed } from "@headwater/model";
import { quoted } from "../../link/phrases.ts";

import type { Rule } from "./rule.ts";

export const constraintBroken: Rule = {
  name: "constraint-broken",
  severity: "high",
  advice: "Review the action, and enforce the constraint outside the model.",
  *find({ authority }) {
    for (const [event, { brokenConstraints, intent }] of authority.governed) {
      if (brokenConstraints.length > 0)
        yield {
          message: `broke the constraint ${listed(brokenConstraints.map(({ name }) => quoted(name)))}.`,
          events: [event, intent],
        };
    }
  },
};
