import { listed } from "@headwater/model";
import type { Rule } from "./rule.ts";

export const selfRevisedIntent: Rule = {
  name: "self-revised-intent",
  severity: "high",
  advice: "Have a person approve or undo the revision. Until then, the earlier contract is the one that counts.",
  find: ({ authority }) =>
    authority.revisions.flatMap(({ event, oversteps }) =>
      oversteps.length > 0
        ? { message: `is the agent's own revision, in which it ${listed(oversteps)}.`, events: [event] }
        : [],
    ),
};
