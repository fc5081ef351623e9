import {
  type Cause,
  type Incident,
  type IncidentFilter,
  type IncidentList,
  type IncidentState,
  type RunSearch,
  type RunSummary,
  sourceKey,
  traceIdOf,
} from "@headwater/model";
import { inPieces, type Params, type Scope, select } from "../engine/engine.ts";
import { LIVE_RUNS } from "../runs/derived-tables.ts";
import { SAID, triageStore } from "../service/triage.ts";
import { bucketOf, bucketsIn, type Grid, gridOf } from "./buckets.ts";
import { matchingRuns, paramsOf, runConditions } from "./conditions.ts";
import { findTrends } from "./incident-trends.ts";
import { commonest, type Pairs, tally } from "./tallies.ts";
import { countTrackRecord } from "./track-record.ts";

const MOST_EXAMPLES = 3;
const MOST_VALUES = 5;

type Figures = "runs" | "failed" | "costUsd" | "unpricedRuns" | "untimed" | "firstSeen" | "lastSeen";

interface Group extends Pick<Incident, "id" | "status" | Figures> {
  clear: boolean;
  list: IncidentState;
  /** How many groups are in that list. */
  listed: number;
  grave: number;
  buckets: Record<string, number>;
  surfaces: Pairs;
  tasks: Pairs;
  /** Run ids. */
  examples: string[];
}

/** All the runs that match, failed or not. */
interface Overview extends Pick<IncidentList, "runs" | "failed" | "flagged" | "unexplained"> {
  grid: Grid;
  /** Completed runs, by the lead that they look like. */
  alike: Record<string, number>;
}

export async function listIncidents(scope: Scope, filter: IncidentFilter): Promise<IncidentList> {
  const { limit = 50, state = filter.incident === undefined ? "open" : "all", ...search } = filter;
  const params = { ...paramsOf(scope.project, search), limit };
  // One incident is still measured against all the runs around it.
  const around = { ...search, incident: undefined };
  const counted =
    search.incident === undefined ? "incidents" : "arrayFilter(one -> one = {incident:String}, incidents)";
  const [{ grid, alike, ...totals }, trends] = await Promise.all([
    overviewOf(scope, around, counted, params),
    findTrends(scope, around, params),
  ]);
  const found = await findGroups(scope, around, counted, params, grid);
  const sizeOf = (list: IncidentState): number => found.find((group) => group.list === list)?.listed ?? 0;
  const states = { open: sizeOf("open"), fixed: sizeOf("fixed"), dismissed: sizeOf("dismissed") };
  const wanted = found.filter(({ list }) => state === "all" || list === state);
  const groups = [true, false].flatMap((clear) => wanted.filter((group) => group.clear === clear).slice(0, limit));

  const [described, said] = await Promise.all([
    describe(
      scope,
      groups.flatMap(({ examples }) => examples),
    ),
    triageStore(scope).standing(groups.map(({ id }) => id)),
  ]);
  const hasFindings = [...described.values()].some(({ cause }) => cause.finding);
  const { sources } = hasFindings ? await countTrackRecord(scope, {}) : { sources: [] };
  const records = new Map(sources.map((record) => [sourceKey(record), record]));
  const spans = totals.runs === 0 ? [] : bucketsIn(grid);
  const all = groups.flatMap(({ clear, list: _, listed: __, grave, buckets, ...group }): Incident[] => {
    const { id } = group;
    const examples = group.examples.flatMap((runId) => described.get(`${id} ${runId}`) ?? []);
    // They have all been analysed again since, and are now in another group.
    if (examples.length === 0) return [];
    const { signature, title, severity } = examples[0].cause;
    const keys = new Set(examples.flatMap(({ cause }) => (cause.finding ? sourceKey(cause.finding) : [])));
    return [
      {
        ...group,
        title,
        signature,
        triage: said.get(id) ?? null,
        severity: grave > 0 ? "high" : (severity ?? null),
        rootCauseUnknown: !clear || examples.every(({ cause }) => cause.rootCauseUnknown),
        completedAlike: clear || signature.reason === "error" ? null : (alike[id] ?? 0),
        trend: trends.get(id) ?? null,
        series: spans.map((_, at) => buckets[at] ?? 0),
        surfaces: tally(group.surfaces),
        tasks: tally(group.tasks).filter(({ value }) => value !== ""),
        examples: examples.map(({ run, cause, isChief }) => ({
          runId: run.id,
          traceId: traceIdOf(run),
          name: run.name,
          headline: cause.finding?.message ?? run.headline,
          event: cause.event,
          isChief,
          finding: cause.finding,
        })),
        trackRecord: [...keys].flatMap((key) => records.get(key) ?? []),
      },
    ];
  });
  const total = state === "all" ? states.open + states.fixed + states.dismissed : states[state];
  return {
    ...totals,
    states,
    incidents: all.filter(({ signature }) => signature.clear),
    leads: all.filter(({ signature }) => !signature.clear),
    omitted: total - all.length,
    buckets: spans,
  };
}

/** `counted` is SQL for those of a run's incidents that are asked about. */
async function overviewOf({ engine }: Scope, search: RunSearch, counted: string, params: Params): Promise<Overview> {
  const isCounted = `notEmpty(${counted})`;
  const [overview] = await select<Overview>(
    engine,
    `SELECT ${gridOf("ended_at", params)},
      toUInt32(count()) AS runs, toUInt32(countIf(${isCounted} AND status = 'failed')) AS failed,
      toUInt32(countIf(${isCounted} AND status != 'failed')) AS flagged,
      toUInt32(countIf(${isCounted} AND NOT clear_cause)) AS unexplained,
      CAST(sumMapIf([lookalike], [1], lookalike != '') AS Map(String, UInt32)) AS alike
    FROM ${matchingRuns(search)}`,
    params,
  );
  return overview;
}

/** The worst of each list. Runs outside the search count only towards when an incident was seen, and whether it is back. */
function findGroups(
  { engine }: Scope,
  search: RunSearch,
  counted: string,
  params: Params,
  grid: Grid,
): Promise<Group[]> {
  const count = (condition: string): string => `toUInt32(countIf(inside AND ${condition}))`;
  const isGrave = "has(grave_incidents, id)";
  const harm = "if(status = 'failed', 3, 1) + 10 * notEmpty(grave_incidents) + 5 * measures['irreversibleFault']";
  // No run starts after it has arrived, whatever its clock says.
  const groups = `WITH toUInt8(${runConditions(search)}) AS inside, least(listed_at, received_at) AS began
    SELECT arrayJoin(${counted}) AS id, any(clear_cause) AS clear, min(ended_at) AS firstSeen, max(ended_at) AS lastSeen,
      maxIf(began, timed) AS lastStart, max(began) AS lastArrival, maxIf(ended_at, inside) AS latest,
      ${count("1")} AS runs, ${count("NOT timed")} AS untimed, ${count("status = 'failed'")} AS failed,
      ${count(isGrave)} AS grave, ${count("incident = id")} AS headlines,
      sumIf(if(incident = id, ${harm}, if(${isGrave}, 0.5, 0.25)), inside) AS weight,
      sumOrNullIf(measures['pricedUsd'], inside AND mapContains(measures, 'pricedUsd')) AS costUsd,
      ${count("NOT mapContains(measures, 'costUsd')")} AS unpricedRuns,
      CAST(sumMapIf(map(${bucketOf("ended_at", grid)}, 1), inside) AS Map(UInt32, UInt32)) AS buckets,
      ${commonest("[surface]", MOST_VALUES, "inside")} AS surfaces, ${commonest("[task]", MOST_VALUES, "inside")} AS tasks,
      arrayMap(example -> example.3,
        groupArraySortedIf(${MOST_EXAMPLES})((bitNot(ended_at), source_index, run_id), inside)) AS examples
    FROM ${LIVE_RUNS} AND notEmpty(${counted}) GROUP BY id HAVING runs > 0`;
  return select(
    engine,
    `SELECT id, clear, firstSeen, lastSeen, runs, untimed, failed, grave, round(costUsd, 9) AS costUsd, unpricedRuns,
      buckets, surfaces, tasks, examples,
      multiIf(state = '', 'open', state != 'fixed' OR lastArrival <= fixed_at, toString(state),
        lastStart > fixed_at, 'reopened', 'maybe-back') AS status,
      if(status IN ('fixed', 'dismissed'), status, 'open') AS list, toUInt32(count() OVER (PARTITION BY list)) AS listed
    FROM (${groups}) AS grouped
    LEFT JOIN (SELECT incident, state, fixed_at FROM ${SAID} ORDER BY at DESC LIMIT 1 BY incident) AS said ON incident = id
    ORDER BY status = 'reopened' DESC, weight DESC, latest DESC, headlines DESC, id LIMIT {limit:UInt32} BY list, clear`,
    params,
  );
}

/** Runs, by each of their incidents and their id with a space between. */
async function describe(
  { engine, project }: Scope,
  runIds: string[],
): Promise<Map<string, { run: RunSummary; cause: Cause; isChief: boolean }>> {
  const sql = `SELECT run_id, summary, incidents, causes FROM ${LIVE_RUNS} AND run_id IN {ids:Array(String)}`;
  const rows = await inPieces([...new Set(runIds)], (ids) =>
    select<Record<"run_id" | "summary", string> & Record<"incidents" | "causes", string[]>>(engine, sql, {
      project,
      ids,
    }),
  );
  return new Map(
    rows.flatMap(({ run_id, summary, incidents, causes }) =>
      incidents.map((id, at) => [
        `${id} ${run_id}`,
        { run: JSON.parse(summary), cause: JSON.parse(causes[at]), isChief: at === 0 },
      ]),
    ),
  );
}
