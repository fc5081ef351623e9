import { stepName } from "@headwater/model";
import type { Event } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

const bearsOnSuccess = (event: Event): unknown =>
  event.effect || event.kind === "validation" || (event.details?.claim && event.step);

export const unsupportedSuccess: Rule = {
  name: "unsupported-success",
  severity: "high",
  advice: "Back a claim of success with a check that passed after the last change.",
  *find({ where }) {
    const failing = new Map<string, Event>();
    let isVerified = false;
    for (const event of where(bearsOnSuccess)) {
      if (event.effect && event.status !== "error") isVerified = false;
      if (event.kind === "validation") {
        isVerified = event.status === "ok" && event.details?.validation?.verdict !== "inconclusive";
        if (event.status === "error") failing.set(`${event.name} ${event.target}`, event);
        else failing.delete(`${event.name} ${event.target}`);
      }
      if (event.details?.claim?.type !== "success") continue;
      const failed = [...failing.values()].findLast(
        (check) => !check.recoveredBy || check.recoveredBy.index > event.index,
      );
      const isSupported = event.causes.some(({ relation, from }) => relation === "supports" && from.status === "ok");
      if (failed) yield { message: `claims success, though ${stepName(failed)} had failed.`, events: [event, failed] };
      else if (!isSupported && !isVerified)
        yield { message: "claims success, with no evidence and no check since the last change.", events: [event] };
    }
  },
};
