import { stepName } from "@headwater/model";
import { findFrom } from "../../common/collections.ts";
import { wasDue } from "../../link/turns/wake-ups.ts";
import { isAction, isRequest } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

export const falseWakeUp: Rule = {
  name: "false-wake-up",
  finds: "A declared wait ended early, or with no sign of its event, and an effect went ahead.",
  severity: "medium",
  excusedBy: "content",
  advice: "On waking, check that what was awaited has happened before acting.",
  *find({ sleeps, steps }) {
    for (const sleep of sleeps) {
      const { wait, wokeAt, resume } = sleep;
      const { for: awaited, until } = wait.details?.wait ?? {};
      // A wait that returned something within its process got what it waited for.
      if (wokeAt === undefined || wasDue(sleep) || !awaited || (awaited === "time" ? !until : !resume)) continue;
      if (resume?.details?.resume?.reobserved?.length && awaited !== "time") continue;
      const next = findFrom(
        steps,
        wait.step ?? 0,
        (event) =>
          event.kind === "world" ||
          event.kind === "approval" ||
          isRequest(event) ||
          event.kind === "wait" ||
          (isAction(event) && (awaited !== "time" || event.effect)),
      );
      if (!next?.effect) continue;
      const lack = awaited === "time" ? "before its time" : "with no sign of what it waited for";
      yield { message: `ended ${lack}, and ${stepName(next)} went ahead.`, events: [wait, resume, next] };
    }
  },
};
