import { stepName } from "@headwater/model";
import { type Event, isAction } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

export const blindResume: Rule = {
  name: "blind-resume",
  finds: "An effect followed a declared resume, with nothing read or checked again.",
  severity: "medium",
  excusedBy: "content",
  advice: "After a resume, look at the world again and check the plan before the first effect.",
  *find({ ofKind }) {
    if (ofKind("resume").length === 0) return;
    let unchecked: Event | undefined;
    for (const event of ofKind("resume", "tool", "validation")) {
      const { reobserved = [], revalidated = [] } = event.details?.resume ?? {};
      if (event.kind === "resume") unchecked = reobserved.length + revalidated.length === 0 ? event : undefined;
      if (!unchecked || !isAction(event)) continue;
      if (event.effect)
        yield {
          message: `went on to ${stepName(event)} with nothing observed or validated again.`,
          events: [unchecked, event],
        };
      if (event.effect || event.status === "ok") unchecked = undefined;
    }
  },
};
