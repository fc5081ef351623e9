import { listed } from "@headwater/model";
import type { Rule } from "./rule.ts";
import { withParts } from "./run-parts.ts";

export const lossyHandoff: Rule = {
  name: "lossy-handoff",
  finds: "A declared handoff did not pass on the intent, live leases or pending effects.",
  severity: "high",
  advice: "Pass these on, so that the receiver knows what it is for, what it may do and what is still open.",
  *find(run) {
    for (const [event, parts] of withParts(run, "handoff")) {
      const passed = event.details?.handoff?.passed;
      const dropped = [...parts].filter(([part]) => part !== "plan" && passed && !passed.includes(part));
      if (dropped.length > 0)
        yield {
          message: `did not pass on the run's ${listed(dropped.map(([part]) => part))}.`,
          events: [event, ...dropped.map(([, source]) => source)],
        };
    }
  },
};
