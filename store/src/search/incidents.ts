import type { Cause, Incident, IncidentFilter, IncidentList, Tally } from "@headwater/model";
import { LIVE_RUNS } from "../derived-tables.ts";
import { type Scope, select } from "../engine.ts";
import { bucketsOf } from "./buckets.ts";
import { matchingRuns, paramsOf } from "./conditions.ts";

const MOST_EXAMPLES = 3;
const MOST_VALUES = 5;

interface Group extends Pick<Incident, "id" | "runs" | "untimed" | "firstSeen" | "lastSeen"> {
  sample: string;
  later: number;
  alike: number;
  buckets: Record<string, number>;
  surfaces: [string, number][];
  tasks: [string, number][];
  examples: string[];
}

type Totals = Record<"runs" | "failed" | "unexplained" | "groups" | "earlier" | "later", number>;

const IS_CLEAR = "JSONExtractBool(cause, 'signature', 'clear')";

/** The commonest values of an expression in a group, as pairs with their counts. */
const commonest = (value: string): string =>
  `arraySlice(arraySort(pair -> (-toInt64(pair.2), pair.1),
    CAST(sumMap(map(${value}, 1)) AS Array(Tuple(String, UInt32)))), 1, ${MOST_VALUES})`;

export async function listIncidents({ engine, project }: Scope, filter: IncidentFilter): Promise<IncidentList> {
  const { limit = 50, ...search } = filter;
  const params = paramsOf(project, search);
  // One incident is still measured against all the runs around it.
  const around = matchingRuns({ ...search, incident: undefined });
  const isCounted = search.incident === undefined ? "incident != ''" : "incident = {incident:String}";
  const { spans, index } = await bucketsOf(engine, "ended_at", around, params);
  const { middle } = await bucketsOf(engine, "ended_at", `${around} AND timed`, params);
  const isLater = `timed AND ended_at > ${middle}`;
  const [{ groups: groupCount, earlier, later, ...totals }] = await select<Totals>(
    engine,
    `SELECT toUInt32(count()) AS runs, toUInt32(countIf(${isCounted})) AS failed,
      toUInt32(countIf(${isCounted} AND NOT ${IS_CLEAR})) AS unexplained,
      toUInt32(uniqExactIf(incident, ${isCounted})) AS groups,
      toUInt32(countIf(${isLater})) AS later, toUInt32(countIf(timed) - later) AS earlier
    FROM ${around}`,
    params,
  );
  const groups = await select<Group>(
    engine,
    `SELECT * FROM (
      SELECT incident AS id, any(cause) AS sample, any(${IS_CLEAR}) AS clear, toUInt32(count()) AS runs,
        toUInt32(countIf(NOT timed)) AS untimed, toUInt32(countIf(${isLater})) AS later, max(ended_at) AS latest,
        CAST(sumMap(map(${index}, 1)) AS Map(UInt32, UInt32)) AS buckets,
        ${commonest("JSONExtractString(cause, 'surface')")} AS surfaces, ${commonest("task")} AS tasks,
        arrayMap(example -> example.3, groupArraySorted(${MOST_EXAMPLES})((bitNot(ended_at), source_index, toJSONString(map(
          'runId', run_id, 'name', JSONExtractString(summary, 'name'), 'headline', JSONExtractString(summary, 'headline'),
          'event', JSONExtractString(cause, 'event')))))) AS examples
      FROM ${around} AND ${isCounted} GROUP BY incident
    ) AS matching JOIN (
      SELECT incident AS id, min(ended_at) AS firstSeen, max(ended_at) AS lastSeen FROM ${LIVE_RUNS} GROUP BY incident
    ) AS ever USING id LEFT JOIN (
      SELECT lookalike AS id, toUInt32(count()) AS alike FROM ${around} GROUP BY lookalike
    ) AS completed USING id ORDER BY runs DESC, latest DESC, id LIMIT {limit:UInt32} BY clear`,
    { ...params, limit },
  );
  const all = groups.map((group): Incident => {
    const { id, runs, firstSeen, lastSeen, untimed } = group;
    const { signature, title }: Cause = JSON.parse(group.sample);
    return {
      id,
      title,
      signature,
      runs,
      completedAlike: signature.clear || signature.reason === "error" ? null : group.alike,
      firstSeen,
      lastSeen,
      untimed,
      trend: trendOf(runs - untimed, group.later, { earlier, later }),
      series: spans.map((_, at) => group.buckets[at] ?? 0),
      surfaces: tally(group.surfaces),
      tasks: tally(group.tasks).filter(({ value }) => value !== ""),
      examples: group.examples.map((example) => JSON.parse(example)),
    };
  });
  return {
    ...totals,
    incidents: all.filter(({ signature }) => signature.clear),
    leads: all.filter(({ signature }) => !signature.clear),
    omitted: Math.max(0, groupCount - all.length),
    buckets: spans,
  };
}

function tally(pairs: [string, number][]): Tally {
  return pairs.map(([value, runs]) => ({ value, runs }));
}

const FEWEST_FOR_TREND = 4;

/** Failures that merely follow the traffic fall in each half as the runs do. Two standard deviations off is a trend. */
function trendOf(failures: number, laterFailures: number, runs: Pick<Totals, "earlier" | "later">): Incident["trend"] {
  if (failures < FEWEST_FOR_TREND || runs.earlier === 0 || runs.later === 0) return null;
  const share = runs.later / (runs.earlier + runs.later);
  const excess = (laterFailures - failures * share) / Math.sqrt(failures * share * (1 - share));
  return Math.abs(excess) < 2 ? "no-clear-change" : excess > 0 ? "rising" : "falling";
}
