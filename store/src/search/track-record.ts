import { type Finding, type RunScope, type SourceRecord, sourceKey, type TrackRecord } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { ALL_RUNS } from "../runs/derived-tables.ts";
import { RUN_MARK, SAID } from "../service/triage.ts";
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
  const seen = await findSeenFindings({ engine, project }, scope);
  const sources = rows.map(({ rule, check, model, total: _, ...counts }): SourceRecord => {
    const record = { rule, check: check || undefined, model: model || undefined, ...counts };
    for (const verdict of seen.get(sourceKey(record)) ?? []) record[verdict]++;
    return record;
  });
  return { sources, omitted: (rows[0]?.total ?? 0) - rows.length };
}

type Verdict = "confirmed" | "dismissed";

/** By source. A word on an incident counts for the one finding that the person saw, unless that has a verdict of its own. */
async function findSeenFindings({ engine, project }: Scope, scope: RunScope): Promise<Map<string, Verdict[]>> {
  // To fix an incident does not take back its confirmation.
  const words = `SELECT incident AS id, seen_run AS mark, state FROM ${SAID} AND state != 'fixed' ORDER BY at DESC LIMIT 1 BY id`;
  const rows = await select<{ cause: string; state: Verdict }>(
    engine,
    `SELECT found.cause AS cause, words.state AS state FROM (
      SELECT ${RUN_MARK} AS mark, arrayJoin(arrayZip(incidents, causes)) AS pair, pair.1 AS id, pair.2 AS cause
      FROM ${matchingRuns(scope)} AND run_id GLOBAL IN (
        SELECT run_id FROM ${ALL_RUNS} AND ${RUN_MARK} GLOBAL IN (SELECT seen_run FROM ${SAID}))
    ) AS found JOIN (${words}) AS words ON found.id = words.id AND found.mark = words.mark`,
    paramsOf(project, scope),
  );
  const seen = new Map<string, Verdict[]>();
  for (const { cause, state } of rows) {
    const { finding }: { finding?: Finding } = JSON.parse(cause);
    if (finding && !finding.feedback) seen.set(sourceKey(finding), [...(seen.get(sourceKey(finding)) ?? []), state]);
  }
  return seen;
}
