import { stepName } from "@headwater/model";
import { hasDetails } from "../../read/event.ts";
import type { Rule } from "./rule.ts";

export const failedCompensation: Rule = {
  name: "failed-compensation",
  severity: "high",
  excusedBy: "nothing",
  advice: "Find out what is still in effect, and put that right by hand.",
  provisional: true,
  *find({ where }) {
    for (const event of where(hasDetails)) {
      const { type, result = event.status === "error" ? "failed" : "succeeded" } = event.details?.recovery ?? {};
      if (type !== "compensate" || result === "succeeded" || event.recoveredBy) continue;
      const effect = event.causes.find((edge) => edge.relation === "compensates")?.from;
      const what = effect ? stepName(effect) : "an effect";
      yield {
        message: result === "partial" ? `made up for ${what} only in part.` : `failed to make up for ${what}.`,
        events: [event, effect],
      };
    }
  },
};
