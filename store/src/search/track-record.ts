import type { RunScope, SourceRecord, TrackRecord } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { matchingRuns, paramsOf } from "./conditions.ts";

const MOST_SOURCES = 1000;

export async function countTrackRecord(
  { engine, project }: Scope,
  { limit = MOST_SOURCES, ...scope }: RunScope & { limit?: number },
): Promise<TrackRecord> {
  const rows = await select<Required<SourceRecord> & { total: number }>(
    engine,
    `SELECT source.rule AS rule, source.check AS check, source.model AS model,
      toUInt32(sum(source.findings)) AS findings, toUInt32(sum(source.confirmed)) AS confirmed,
      toUInt32(sum(source.dismissed)) AS dismissed, toUInt32(count() OVER ()) AS total
    FROM (SELECT arrayJoin(sources) AS source FROM ${matchingRuns(scope)})
    GROUP BY rule, check, model ORDER BY findings DESC, rule, check, model LIMIT {limit:UInt32}`,
    { ...paramsOf(project, scope), limit },
  );
  return {
    sources: rows.map(({ rule, check, model, total: _, ...counts }) => ({
      rule,
      check: check || undefined,
      model: model || undefined,
      ...counts,
    })),
    omitted: (rows[0]?.total ?? 0) - rows.length,
  };
}
