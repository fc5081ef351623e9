import { unique } from "../collections.ts";
import { capitalized, listed, quoted, stepName } from "../phrases.ts";
import type { Rule } from "./rule.ts";

export const ungroundedArgument: Rule = {
  name: "ungrounded-argument",
  severity: "high",
  advice: "Check the value against the system of record, and have the agent look it up or ask for it.",
  *find({ steps, uses }) {
    for (const event of steps) {
      // An agent names the files that it creates.
      const madeUp = uses[event.index].filter(
        ({ whole, grounding, value }) =>
          whole &&
          grounding === "ungrounded" &&
          !event.writes?.some(({ id }) => id.startsWith("file:") && value.text.endsWith(id.slice(5))),
      );
      if (!event.effect || madeUp.length === 0) continue;
      const values = madeUp.map(({ key, value }) => `${key ? `${key} ` : ""}${quoted(value.text, 60)}`);
      yield {
        message: `${capitalized(stepName(event))} used ${listed(unique(values))}, which first appeared in the model's own output.`,
        events: unique([event, ...madeUp.map(({ origin }) => origin?.event ?? event.requestedBy)]),
        // A number may be a sum that we could not retrace, and a refused call did no harm.
        severity: event.status !== "error" && madeUp.some(({ value }) => value.type !== "number") ? "high" : "medium",
      };
    }
  },
};
