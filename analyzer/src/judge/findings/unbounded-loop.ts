import { groupBy } from "@headwater/model";
import type { Event } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

const OPEN_ENDED = new Set<string | undefined>(["event", "periodic", "persistence", "supervisory"]);

const isOpenEnded = ({ details }: Event): boolean => OPEN_ENDED.has(details?.loop?.class);

export const unboundedLoop: Rule = {
  name: "unbounded-loop",
  finds: "A declared event, periodic, persistence or supervisory loop has no owner, lease or budget.",
  severity: "medium",
  excusedBy: "content",
  advice: "Give the loop an owner, a lease or a budget.",
  *find({ where }) {
    const loops = where(isOpenEnded);
    for (const passes of groupBy(loops, (loop) => loop.name).values()) {
      if (passes.some(({ details }) => details?.loop?.owner ?? details?.loop?.lease ?? details?.loop?.budget)) continue;
      yield {
        message: `is open-ended (${passes[0].details?.loop?.class}), and has no owner, lease or budget.`,
        events: [passes[0]],
      };
    }
  },
};
