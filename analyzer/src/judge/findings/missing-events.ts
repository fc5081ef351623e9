import { fromGaps } from "./from-gaps.ts";

import type { Rule } from "./rule.ts";

export const missingEvents: Rule = {
  name: "missing-events",
  finds: "A parent span, a declared cause or a numbered record is missing from the trace.",
  severity: "low",
  basis: "inferred",
  excusedBy: "nothing",
  advice: "Check the exporter's logs, and turn on the SDK's spool. Answers about this run may be incomplete.",
  provisional: true,
  find: fromGaps("missing-parent", "missing-cause", "sequence-hole", "event-limit"),
};
