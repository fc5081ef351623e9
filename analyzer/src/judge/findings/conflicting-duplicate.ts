import { fromGaps } from "./from-gaps.ts";

import type { Rule } from "./rule.ts";

export const conflictingDuplicate: Rule = {
  name: "conflicting-duplicate",
  finds: "One span id arrived with two different contents.",
  severity: "medium",
  basis: "inferred",
  excusedBy: "nothing",
  advice: "Find what sends two different spans under one id.",
  find: fromGaps("conflicting-duplicate"),
};
