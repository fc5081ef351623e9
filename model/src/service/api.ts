// The shapes of the HTTP API that are not a run's own answers.
import { z } from "zod";
import { PAGING, PageTotal, RunSearch, RunSort, UnsearchedRuns } from "../across/search.ts";
import { nanos } from "../records/record.ts";
import { RunSummary } from "../run/report.ts";

export const RunFilter = RunSearch.extend({
  sort: RunSort.optional().describe(
    "Newest first by default, or else the greatest first. Runs that lack the figure come last.",
  ),
  ...PAGING,
});
export type RunFilter = z.infer<typeof RunFilter>;

/** Unless sorted, newest first: by `start`, or by `receivedAt` for a run with no real times. */
export const RunPage = z.object({
  runs: z.array(
    RunSummary.extend({
      receivedAt: nanos,
      incident: z.string().optional(),
      user: z.string().optional(),
      /** The cost of those of its calls that have a price, which is what `sort` goes by. `usage.costUsd` needs them all. */
      pricedUsd: z.number().nullable(),
    }),
  ),
  ...PageTotal.shape,
  ...UnsearchedRuns.shape,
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
