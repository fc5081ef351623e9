import { listed, stepName } from "@headwater/model";
import { hasDetails } from "../../read/event.ts";
import { isLasting } from "../lasting.ts";

import type { Rule } from "./rule.ts";

export const falseRollback: Rule = {
  name: "false-rollback",
  finds: "A declared rollback claims to undo an effect that is not reversible.",
  severity: "high",
  advice: "A rollback restores the agent, and not the world. Compensate for these effects instead.",
  *find({ steps, where }) {
    for (const event of where(hasDetails)) {
      if (event.details?.recovery?.type !== "rollback" || event.status === "error") continue;
      const targets = event.causes.flatMap((edge) => (edge.relation === "rolls-back" ? edge.from : []));
      const undone = targets.flatMap((from) =>
        from.kind === "checkpoint" ? steps.slice(from.step, event.step) : from,
      );
      const lasting = undone.filter(
        (effect) => isLasting(effect) && !effect.consequences.some((edge) => edge.relation === "compensates"),
      );
      if (lasting.length > 0)
        yield {
          message: `claims to undo ${listed(lasting.map(stepName))}, which a rollback cannot.`,
          events: [event, ...lasting],
        };
    }
  },
};
