import { quoted } from "../../link/phrases.ts";
import type { Rule } from "./rule.ts";

/** A check that lacks a record has not passed. */
export const constraintUnchecked: Rule = {
  name: "constraint-unchecked",
  finds: "A policy's check could not be evaluated, as when the agent had read no record for an id.",
  severity: "low",
  excusedBy: "content",
  advice: "If the agent should have looked first, write a check for that. If a field is misspelt, mend the policy.",
  *find({ authority }) {
    for (const [event, { checks = [] }] of authority.governed) {
      for (const [{ name }, { doubt }] of checks)
        if (doubt)
          yield { message: `could not be checked against ${quoted(name)}: ${doubt}.`, events: [event], check: name };
    }
  },
};
