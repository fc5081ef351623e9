import { stepName } from "@headwater/model";
import { type Event, hasRealTime, isStep } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

const writes = (event: Event): unknown => event.writes && isStep(event);

export const lateEvent: Rule = {
  name: "late-event",
  finds: "A declared world event arrived after a newer change to the same resource.",
  severity: "medium",
  excusedBy: "nothing",
  advice: "Compare versions or times before applying an event, and drop those that are older.",
  *find({ where }) {
    const newest = new Map<string, { at: number; event: Event }>();
    for (const event of where(writes)) {
      if (event.status === "error" || !hasRealTime(event)) continue;
      const occurredAt = event.details?.world?.occurredAt;
      const at = occurredAt ? Date.parse(occurredAt) : Math.floor(Number(event.start) / 1e6);
      for (const { id } of event.writes ?? []) {
        const newer = newest.get(id);
        if (!newer || newer.at <= at) newest.set(id, { at, event });
        else if (occurredAt)
          yield {
            message: `arrived after ${stepName(newer.event)}, but happened before it, so it would overwrite newer state.`,
            events: [event, newer.event],
          };
      }
    }
  },
};
