import { stepName } from "@headwater/model";
import { staleChecks } from "../../link/actions/stale-checks.ts";
import { isRecall, overtakenValues } from "../values/overtaken.ts";
import type { Rule } from "./rule.ts";

export const staleFact: Rule = {
  name: "stale-fact",
  finds:
    "An effect relied on a check after what it checked had changed. Medium if inferred: it used a value that a later read had replaced.",
  severity: "high",
  advice: "Act on the latest reading, and check again after anything changes what was checked.",
  find: (run) => [
    ...overtakenValues(run).filter(({ events: [, seen] }) => seen && !isRecall(seen)),
    ...Array.from(staleChecks(run), ({ effect, check, change }) => ({
      message: `relied on ${stepName(check)}, though ${stepName(change)} had since changed what that checked.`,
      events: [effect, check, change],
    })),
  ],
};
