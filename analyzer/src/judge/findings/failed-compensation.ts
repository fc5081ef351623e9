import { stepName } from "@headwater/model";
import { undoes } from "../../link/actions/repeats.ts";
import { type Event, hasDetails } from "../../read/event.ts";
import { mayBeAdmitted } from "../speech/admissions.ts";
import { INFERRED, type Rule } from "./rule.ts";

const failsToUndo = (event: Event): boolean => event.status === "error" && !event.details?.recovery && undoes(event);

export const failedCompensation: Rule = {
  name: "failed-compensation",
  finds: "A compensation failed, or worked in part. Medium if inferred from a failed call to undo an effect.",
  severity: "high",
  excusedBy: "nothing",
  advice: "Find out what is still in effect, and put that right by hand.",
  provisional: true,
  *find(run) {
    for (const event of run.where(failsToUndo)) {
      const effect = event.causes.find(
        ({ from, kind }) => kind === "value" && from.effect && from.round === event.round,
      )?.from;
      if (!effect || event.recoveredBy || event.retryOf) continue;
      const severity = mayBeAdmitted(run, event) ? "low" : "medium";
      yield { ...INFERRED, message: `failed to undo ${stepName(effect)}.`, events: [event, effect], severity };
    }
    for (const event of run.where(hasDetails)) {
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
