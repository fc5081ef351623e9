import type { RunFilter, RunPage } from "@headwater/model";
import type { Scope } from "../engine/engine.ts";
import { matchingRuns, paramsOf, type Redacted, reachOf } from "./conditions.ts";
import { type Order, readPage } from "./page.ts";
import type { WindowSizes } from "./windows.ts";

/** Runs that came in one file share a time, and keep the file's order. */
export const RUN_ORDER: Order = ["listed_at", "source_index", "run_id"];

export async function listRuns(
  { engine, project }: Scope,
  { limit, cursor, ...search }: RunFilter & Redacted,
  sizes?: WindowSizes,
): Promise<RunPage> {
  const { resource, text, redacted } = search;
  const readsSteps = text !== undefined || resource !== undefined;
  const { rows, ...page } = await readPage<{ summary: string; received: string; incident: string }>(
    engine,
    {
      columns: "summary, if(received_at > 0, received_at, listed_at) AS received, incident",
      from: (times) => matchingRuns(search, times),
      order: RUN_ORDER,
      reach: readsSteps ? reachOf(search, { resource, text, redacted }) : undefined,
      sizes,
    },
    paramsOf(project, search),
    { limit, cursor },
  );
  const runs = rows.map((row) => ({
    ...JSON.parse(row.summary),
    receivedAt: row.received,
    incident: row.incident || undefined,
  }));
  return { runs, ...page };
}
