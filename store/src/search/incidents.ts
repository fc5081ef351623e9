import {
  type Cause,
  type Incident,
  type IncidentFilter,
  type IncidentList,
  type RunSummary,
  sourceKey,
  traceIdOf,
} from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";
import { LIVE_RUNS } from "../runs/derived-tables.ts";
import { bucketOf, bucketsIn, type Grid, gridOf } from "./buckets.ts";
import { matchingRuns, paramsOf, runConditions } from "./conditions.ts";
import { commonest, type Pairs, tally } from "./tallies.ts";
import { countTrackRecord } from "./track-record.ts";

const MOST_EXAMPLES = 3;
const MOST_VALUES = 5;

interface Group extends Pick<Incident, "id" | "runs" | "untimed" | "firstSeen" | "lastSeen"> {
  later: number;
  buckets: Record<string, number>;
  surfaces: Pairs;
  tasks: Pairs;
  /** Run ids. */
  examples: string[];
}

/** All the runs that match, failed or not. */
interface Overview
  extends Record<"runs" | "failed" | "flagged" | "unexplained" | "groups" | "earlier" | "later", number> {
  grid: Grid;
  /** Halfway through the range that was asked for, or else the one that timed runs fill. */
  middle: string;
  /** Completed runs, by the lead that they look like. */
  alike: Record<string, number>;
}

export async function listIncidents(scope: Scope, filter: IncidentFilter): Promise<IncidentList> {
  const { engine, project } = scope;
  const { limit = 50, ...search } = filter;
  const params = paramsOf(project, search);
  // One incident is still measured against all the runs around it.
  const around = { ...search, incident: undefined };
  const counted =
    search.incident === undefined ? "incidents" : "arrayFilter(one -> one = {incident:String}, incidents)";
  const isCounted = `notEmpty(${counted})`;
  const first = params.since === undefined ? "minIf(ended_at, timed)" : "{since:UInt64}";
  const last = params.until === undefined ? "maxIf(ended_at, timed)" : "{until:Int128} - 1";
  const [{ grid, middle, groups: groupCount, earlier, later, alike, ...totals }] = await select<Overview>(
    engine,
    `SELECT ${gridOf("ended_at", params)}, toUInt64(intDiv(toInt128(${first}) + ${last}, 2)) AS middle,
      toUInt32(count()) AS runs, toUInt32(countIf(${isCounted} AND status = 'failed')) AS failed,
      toUInt32(countIf(${isCounted} AND status != 'failed')) AS flagged,
      toUInt32(countIf(${isCounted} AND NOT clear_cause)) AS unexplained,
      toUInt32(uniqExactArray(${counted})) AS groups,
      arrayCount(time -> time > middle, groupArrayIf(ended_at, timed)) AS later, toUInt32(countIf(timed) - later) AS earlier,
      CAST(sumMapIf([lookalike], [1], lookalike != '') AS Map(String, UInt32)) AS alike
    FROM ${matchingRuns(around)}`,
    params,
  );
  const spans = totals.runs === 0 ? [] : bucketsIn(grid);
  // Runs outside the range count only towards when an incident was first and last seen.
  const groups = await select<Group>(
    engine,
    `WITH toUInt8(${runConditions(around)}) AS inside
    SELECT arrayJoin(${counted}) AS id, any(clear_cause) AS clear, min(ended_at) AS firstSeen, max(ended_at) AS lastSeen,
      toUInt32(countIf(inside)) AS runs, toUInt32(countIf(inside AND NOT timed)) AS untimed,
      toUInt32(countIf(inside AND timed AND ended_at > {middle:UInt64})) AS later, maxIf(ended_at, inside) AS latest,
      CAST(sumMapIf(map(${bucketOf("ended_at", grid)}, 1), inside) AS Map(UInt32, UInt32)) AS buckets,
      ${commonest("[surface]", MOST_VALUES, "inside")} AS surfaces, ${commonest("[task]", MOST_VALUES, "inside")} AS tasks,
      arrayMap(example -> example.3,
        groupArraySortedIf(${MOST_EXAMPLES})((bitNot(ended_at), source_index, run_id), inside)) AS examples
    FROM ${LIVE_RUNS} AND ${isCounted} GROUP BY id HAVING runs > 0
    ORDER BY runs DESC, latest DESC, countIf(inside AND incident = id) DESC, id LIMIT {limit:UInt32} BY clear`,
    { ...params, middle, limit },
  );
  const described = await describe(
    scope,
    groups.flatMap(({ examples }) => examples),
  );
  const hasFindings = [...described.values()].some(({ cause }) => cause.finding);
  const { sources } = hasFindings ? await countTrackRecord(scope, {}) : { sources: [] };
  const records = new Map(sources.map((record) => [sourceKey(record), record]));
  const all = groups.flatMap((group): Incident[] => {
    const { id, runs, firstSeen, lastSeen, untimed } = group;
    const examples = group.examples.flatMap((runId) => described.get(`${id} ${runId}`) ?? []);
    // They have all been analysed again since, and are now in another group.
    if (examples.length === 0) return [];
    const { signature, title } = examples[0].cause;
    const keys = new Set(examples.flatMap(({ cause }) => (cause.finding ? sourceKey(cause.finding) : [])));
    return [
      {
        id,
        title,
        signature,
        runs,
        completedAlike: signature.clear || signature.reason === "error" ? null : (alike[id] ?? 0),
        firstSeen,
        lastSeen,
        untimed,
        trend: trendOf(runs - untimed, group.later, { earlier, later }),
        series: spans.map((_, at) => group.buckets[at] ?? 0),
        surfaces: tally(group.surfaces),
        tasks: tally(group.tasks).filter(({ value }) => value !== ""),
        examples: examples.map(({ run, cause }) => ({
          runId: run.id,
          traceId: traceIdOf(run),
          name: run.name,
          headline: cause.finding?.message ?? run.headline,
          event: cause.event,
          finding: cause.finding,
        })),
        trackRecord: [...keys].flatMap((key) => records.get(key) ?? []),
      },
    ];
  });
  return {
    ...totals,
    incidents: all.filter(({ signature }) => signature.clear),
    leads: all.filter(({ signature }) => !signature.clear),
    omitted: Math.max(0, groupCount - all.length),
    buckets: spans,
  };
}

/** Runs, by each of their incidents and their id with a space between. */
async function describe(
  { engine, project }: Scope,
  runIds: string[],
): Promise<Map<string, { run: RunSummary; cause: Cause }>> {
  const sql = `SELECT run_id, summary, incidents, causes FROM ${LIVE_RUNS} AND run_id IN {ids:Array(String)}`;
  const rows = await inPieces([...new Set(runIds)], (ids) =>
    select<Record<"run_id" | "summary", string> & Record<"incidents" | "causes", string[]>>(engine, sql, {
      project,
      ids,
    }),
  );
  return new Map(
    rows.flatMap(({ run_id, summary, incidents, causes }) =>
      incidents.map((id, at) => [`${id} ${run_id}`, { run: JSON.parse(summary), cause: JSON.parse(causes[at]) }]),
    ),
  );
}

const FEWEST_FOR_TREND = 4;

/** Failures that merely follow the traffic fall in each half as the runs do. Two standard deviations off is a trend. */
function trendOf(
  failures: number,
  laterFailures: number,
  runs: Pick<Overview, "earlier" | "later">,
): Incident["trend"] {
  if (failures < FEWEST_FOR_TREND || runs.earlier === 0 || runs.later === 0) return null;
  const share = runs.later / (runs.earlier + runs.later);
  const excess = (laterFailures - failures * share) / Math.sqrt(failures * share * (1 - share));
  return Math.abs(excess) < 2 ? "no-clear-change" : excess > 0 ? "rising" : "falling";
}
