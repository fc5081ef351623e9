import { fits } from "../../common/patterns.ts";
import { quoted } from "../../link/phrases.ts";
import { type Event, hasDetails } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

export const memoryOutOfScope: Rule = {
  name: "memory-out-of-scope",
  finds: "A memory was recalled in a task outside its declared scope.",
  severity: "medium",
  advice: "Filter memories by their scope before the agent sees them.",
  *find({ where }) {
    const written = new Map<string | undefined, Event>();
    for (const event of where(hasDetails)) {
      const { operation, key, scope = written.get(key)?.details?.memory?.scope } = event.details?.memory ?? {};
      if (operation === "write") written.set(key, event);
      if (operation !== "read" || scope === undefined || event.task === undefined || fits(scope, event.task)) continue;
      yield {
        message: `recalled a memory that holds for ${quoted(scope)}, in the task ${quoted(event.task)}.`,
        events: [event, written.get(key)],
      };
    }
  },
};
