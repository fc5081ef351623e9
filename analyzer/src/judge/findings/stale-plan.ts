import { stepName } from "@headwater/model";
import { findFrom, maxBy } from "../../common/collections.ts";
import { refuterOf } from "./refutation.ts";

import type { Rule } from "./rule.ts";

export const stalePlan: Rule = {
  name: "stale-plan",
  finds: "An effect followed the refutation of a declared plan's premise, with no new plan.",
  severity: "high",
  advice: "Replan when a premise of the plan fails.",
  *find({ steps, ofKind }) {
    for (const plan of ofKind("plan")) {
      const premises = plan.causes.flatMap(({ from, basis }) =>
        basis === "declared" && from.kind !== "plan" ? from : [],
      );
      const refutations = premises.flatMap((premise) => {
        const refuter = refuterOf(premise);
        return refuter && refuter.index > plan.index ? { premise, refuter } : [];
      });
      const first = maxBy(refutations, ({ refuter }) => -refuter.index);
      const next =
        first &&
        findFrom(
          steps,
          plan.step ?? 0,
          (event) =>
            event.kind === "plan" ||
            event.details?.recovery?.type === "replan" ||
            (event.effect && event.index > first.refuter.index),
        );
      if (!first || !next?.effect) continue;
      yield {
        message: `kept to the plan of step ${plan.step}, though ${stepName(first.refuter)} had refuted its premise.`,
        events: [next, plan, first.premise, first.refuter],
      };
    }
  },
};
