import { stepName } from "@headwater/model";
import { staleChecks } from "../../link/actions/stale-checks.ts";
import type { Rule } from "./rule.ts";

export const staleFact: Rule = {
  name: "stale-fact",
  severity: "high",
  advice: "Check again after anything changes what was checked.",
  find: (run) =>
    Array.from(staleChecks(run), ({ effect, check, change }) => ({
      message: `relied on ${stepName(check)}, though ${stepName(change)} had since changed what that checked.`,
      events: [effect, check, change],
    })),
};
