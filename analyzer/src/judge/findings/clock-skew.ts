import { fromGaps } from "./from-gaps.ts";

import type { Rule } from "./rule.ts";

export const clockSkew: Rule = {
  name: "clock-skew",
  finds: "A span started before its parent.",
  severity: "low",
  basis: "inferred",
  excusedBy: "nothing",
  advice: "Synchronise the hosts' clocks. Order here comes from the edges, but durations and ages may be wrong.",
  find: fromGaps("clock-skew"),
};
