import { z } from "zod";

/** Where findings come from: a rule, one check under a rule, or one model as the judge. */
export const Source = z.object({ rule: z.string(), check: z.string().optional(), model: z.string().optional() });
export type Source = z.infer<typeof Source>;

/** How many findings it gave, and how many of those people confirmed and dismissed. Nobody has spoken of the rest. */
export const SourceRecord = Source.extend({ findings: z.int(), confirmed: z.int(), dismissed: z.int() });
export type SourceRecord = z.infer<typeof SourceRecord>;

export const TrackRecord = z.object({
  /** Those with the most findings first. */
  sources: z.array(SourceRecord),
  /** How many `limit` left out. */
  omitted: z.int(),
});
export type TrackRecord = z.infer<typeof TrackRecord>;
