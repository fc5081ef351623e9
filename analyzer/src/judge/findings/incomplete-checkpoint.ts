import { listed } from "@headwater/model";
import type { Rule } from "./rule.ts";
import { withParts } from "./run-parts.ts";

export const incompleteCheckpoint: Rule = {
  name: "incomplete-checkpoint",
  finds: "A declared checkpoint did not save the intent, plan, live leases or effects that the run then had.",
  severity: "medium",
  advice: "Save these parts too, or a resume will have to guess them.",
  *find(run) {
    for (const [event, parts] of withParts(run, "checkpoint")) {
      const saved = event.details?.checkpoint?.saved;
      const missing = [...parts].filter(([part]) => saved && !saved.includes(part));
      if (missing.length > 0)
        yield {
          message: `did not save the run's ${listed(missing.map(([part]) => part))}.`,
          events: [event, ...missing.map(([, source]) => source)],
        };
    }
  },
};
