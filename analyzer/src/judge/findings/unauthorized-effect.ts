import { describePermission } from "../../link/authority/describe.ts";
import { isUnauthorized } from "../../link/authority/standing.ts";

import type { Rule } from "./rule.ts";

export const unauthorizedEffect: Rule = {
  name: "unauthorized-effect",
  severity: "high",
  advice: "Review the effect, and have the agent check its lease before it acts, most of all after a wait.",
  *find({ authority }) {
    for (const [event, standing] of authority.governed) {
      const { permission } = standing;
      if (permission && isUnauthorized(standing))
        yield { message: `${describePermission(permission, event)}.`, events: [event, permission.lease?.event] };
    }
  },
};
