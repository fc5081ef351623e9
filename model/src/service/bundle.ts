// The parts of a bundle that belong to one version of the analyzer. The format itself treats both as any JSON object.
import { z } from "zod";
import { Gap } from "../run/gap.ts";
import { Run } from "../run/report.ts";
import { Why } from "../run/why.ts";

/** All that the report depends on, apart from the records. */
export const BundleInputs = z.strictObject({
  maxEvents: z.int().min(1),
  silenceMs: z.number(),
  /** JSON texts, since canonical JSON would lose the order of their keys. */
  policies: z.array(z.string()),
});
export type BundleInputs = z.infer<typeof BundleInputs>;

export const BundleReport = z.object({ run: Run, gaps: z.array(Gap), why: z.array(Why) });
export type BundleReport = z.infer<typeof BundleReport>;

export const BundleQuery = z.strictObject({
  /** By default, the report is about every effect. */
  event: z.string().optional(),
  format: z.enum(["json", "html"]).default("json"),
});
export type BundleQuery = z.infer<typeof BundleQuery>;
