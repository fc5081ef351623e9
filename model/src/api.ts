// The shapes of the HTTP API that are not a run's own answers.
import { z } from "zod";
import { RunStatus } from "./details.ts";
import { nanos } from "./record.ts";
import { RunSummary } from "./report.ts";

export const RunFilter = z.strictObject({
  status: RunStatus.optional(),
  service: z.string().optional(),
  agent: z.string().optional(),
  /** Part of a run's name, id or headline. */
  text: z.string().optional(),
  limit: z.int().min(1).max(1000).optional(),
  cursor: z.string().optional(),
});
export type RunFilter = z.infer<typeof RunFilter>;

/** Newest first: by `start`, or by `receivedAt` for a run with no real times. */
export const RunPage = z.object({
  runs: z.array(RunSummary.extend({ receivedAt: nanos })),
  /** How many runs match, over all pages. */
  total: z.int(),
  nextCursor: z.string().nullable(),
});
export type RunPage = z.infer<typeof RunPage>;

export const ImportResult = z.object({
  runIds: z.array(z.string()),
  records: z.int(),
  /** How many of those the store did not hold already. */
  newRecords: z.int(),
  warnings: z.array(z.string()),
});
export type ImportResult = z.infer<typeof ImportResult>;

/** RFC 9457. */
export const Problem = z.object({ title: z.string(), status: z.int(), detail: z.string() });
export type Problem = z.infer<typeof Problem>;
