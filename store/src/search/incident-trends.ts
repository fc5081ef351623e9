// Whether an incident is growing. It is measured against its own agent's runs, over the time that those fill.
import type { Incident, RunSearch } from "@headwater/model";
import { type Params, type Scope, select } from "../engine/engine.ts";
import { matchingRuns } from "./conditions.ts";

const FEWEST_RUNS = 4;

/** Its runs and its agent's: in all, and in the later half of the time. */
type Halves = Record<"hits" | "laterHits" | "traffic" | "laterTraffic", number>;

/** By incident, for those with enough timed runs to tell. */
export async function findTrends(
  { engine }: Scope,
  search: RunSearch,
  params: Params,
): Promise<Map<string, Incident["trend"]>> {
  const rows = await select<Halves & { id: string }>(
    engine,
    `SELECT hit.1 AS id, toUInt32(count()) AS hits, toUInt32(countIf(hit.2 > middle)) AS laterHits,
      any(runs) AS traffic, any(later) AS laterTraffic
    FROM (
      SELECT intDiv(min(ended_at), 2) + intDiv(max(ended_at), 2) AS middle, toUInt32(count()) AS runs,
        arrayCount(time -> time > middle, groupArray(ended_at)) AS later,
        groupArrayArray(arrayMap(one -> (one, ended_at), incidents)) AS allHits
      FROM ${matchingRuns(search)} AND timed GROUP BY if(agent = '', service, agent)
    ) ARRAY JOIN allHits AS hit GROUP BY id HAVING hits >= ${FEWEST_RUNS}`,
    params,
  );
  return new Map(rows.map((halves) => [halves.id, trendOf(halves)]));
}

/**
 * Its count and its share of the traffic must both be two standard deviations off, the same way. So neither an incident
 * that follows the traffic nor one that stays level while the traffic changes has a trend.
 */
function trendOf({ hits, laterHits, traffic, laterTraffic }: Halves): Incident["trend"] {
  if (laterTraffic === 0 || laterTraffic === traffic) return null;
  const excesses = [1 / 2, laterTraffic / traffic].map(
    (share) => (laterHits - hits * share) / Math.sqrt(hits * share * (1 - share)),
  );
  if (excesses.every((excess) => excess >= 2)) return "rising";
  return excesses.every((excess) => excess <= -2) ? "falling" : "no-clear-change";
}
