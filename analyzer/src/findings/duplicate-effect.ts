import { capitalized, ending, stepName } from "../phrases.ts";
import type { Rule } from "./rule.ts";

export const duplicateEffect: Rule = {
  name: "duplicate-effect",
  severity: "high",
  advice: "Check whether it took effect twice, and send an idempotency key that stays the same across retries.",
  *find({ repeats }) {
    for (const [event, { of, execution }] of repeats) {
      if (execution === "deduplicated") continue;
      const repeats = execution === "duplicate" ? "repeats" : "may repeat";
      yield {
        message: `${capitalized(stepName(event))} ${repeats} step ${of.step}, which had the same arguments and ${ending(of)}.`,
        events: [event, of],
      };
    }
  },
};
