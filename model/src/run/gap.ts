import { z } from "zod";

/** Something that the trace lacks or gets wrong, and that could change an answer. */
export const Gap = z.object({
  kind: z.enum([
    "nothing-read",
    "missing-parent",
    "missing-cause",
    "missing-result",
    "missing-usage",
    "sequence-hole",
    "dropped-attributes",
    "content-not-captured",
    "content-cut",
    "content-erased",
    "event-limit",
    "conflicting-duplicate",
    "parent-cycle",
    "several-roots",
    "several-run-ids",
    "joined-by-history",
    "made-earlier",
    "edge-cycle",
    "clock-skew",
    "missing-time",
    "invented-time",
    "invalid-attribute",
  ]),
  message: z.string(),
  events: z.array(z.string()),
});
export type Gap = z.infer<typeof Gap>;
