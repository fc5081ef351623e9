// Figures over time. They come from three kinds of row: runs, their lines of spending, and their calls.
import {
  isUnfinished,
  type Ratio,
  RunStatus,
  type TrendFigures,
  type TrendKey,
  type TrendMetric,
  type TrendQuery,
  type TrendSeries,
  type Trends,
} from "@headwater/model";
import { type Params, type Scope, select } from "../engine/engine.ts";
import { timeColumn } from "../engine/time.ts";
import { stepsOf } from "../runs/derived-tables.ts";
import { TOOL_KINDS } from "../runs/step-edition.ts";
import { matchingRuns, paramsOf, stepConditions } from "./conditions.ts";
import { edgesOf, zoneNamed } from "./periods.ts";
import { countUnsearchedRuns } from "./runs.ts";

/** SQL. `from` ends in a WHERE clause, and `keys` is a list of the groups that a row is in. */
interface Source {
  from: string;
  keys: string;
  time: string;
  figures: Partial<Record<keyof Sums, string>>;
}

type Sums = Omit<TrendFigures, "errorRate" | "findingRate" | "p50Ms" | "p95Ms"> &
  Record<"errors" | "ended" | "flagged" | "checked", number> & { quantiles: (number | null)[] };

const NO_SUMS: Sums = {
  ...{ runs: 0, costUsd: null, unpricedCalls: 0, unpricedTokens: 0, inputTokens: null, outputTokens: null },
  ...{ uncountedCalls: 0, quantiles: [], timed: 0, errors: 0, ended: 0, flagged: 0, checked: 0 },
};

const RANKED_BY: Record<TrendMetric, (keyof Sums)[]> = {
  cost: ["costUsd"],
  tokens: ["inputTokens", "outputTokens"],
  errors: ["errors"],
  findings: ["flagged"],
  latency: [],
  runs: [],
};

const HAS_ENDED = `status NOT IN ('${RunStatus.options.filter(isUnfinished).join("', '")}')`;
const IS_MEASURED = "mapContains(measures, 'flagged')";

export async function countTrends(scope: Scope, query: TrendQuery): Promise<Trends> {
  const { engine, project } = scope;
  const { by, metric = "cost", limit = 8, interval, timeZone, ...search } = query;
  const zone = zoneNamed(timeZone);
  const params = paramsOf(project, search);
  const runs = matchingRuns(search);
  const sources = sourcesOf(runs, search, by);
  const [[extent], unsearchedRuns] = await Promise.all([
    select<{ runs: number; unmeasuredRuns: number; low: string; high: string }>(
      engine,
      `SELECT toUInt32(count()) AS runs, toUInt32(countIf(NOT ${IS_MEASURED})) AS unmeasuredRuns,
        min(listed_at) AS low, max(greatest(listed_at, ended_at)) AS high FROM ${runs}`,
      params,
    ),
    countUnsearchedRuns(scope, search),
  ]);
  const edges = extent.runs === 0 ? [] : edgesIn(params, extent, (low, high) => edgesOf(low, high, zone, interval));
  const periods = edges.slice(1).map((end, at) => ({ start: edges[at], end }));
  const ranked = by && extent.runs > 0 ? await rank(scope, sources, RANKED_BY[metric], { ...params, limit }) : [];
  const named = ranked.map(({ key }) => key);

  // Series 1 is of all, 2 of the groups past the limit, and 3 of the first group. Period 0 is the whole range.
  const sums = new Map<string, Sums>();
  async function addUp({ from, keys, time, figures }: Source): Promise<void> {
    const starts = `CAST([${edges.slice(0, -1)}] AS Array(UInt64))`;
    const series = by
      ? `arrayPushFront(arrayDistinct(arrayMap(key -> 2 + indexOf({named:Array(String)}, key), ${keys})), 1)`
      : "[1]";
    const rows = await select<Partial<Sums> & { series: number; period: number }>(
      engine,
      `SELECT toUInt32(arrayJoin(${series})) AS series, toUInt32(indexOfAssumeSorted(${starts}, roundDown(${time}, ${starts}))) AS period,
        ${Object.entries(figures).map(([name, sql]) => `${sql} AS ${name}`)}
      FROM ${from} GROUP BY series, period WITH ROLLUP`,
      { ...params, named },
    );
    for (const { series, period, ...found } of rows)
      sums.set(`${series} ${period}`, { ...NO_SUMS, ...sums.get(`${series} ${period}`), ...found });
  }
  if (extent.runs > 0) await Promise.all(sources.map(addUp));
  const seriesOf = (series: number): TrendSeries => ({
    total: figuresOf(sums.get(`${series} 0`)),
    points: periods.map((_, at) => figuresOf(sums.get(`${series} ${at + 1}`))),
  });
  const others = (ranked[0]?.groups ?? 0) - ranked.length;
  return {
    by: by ?? null,
    periods,
    all: seriesOf(1),
    groups: named.map((key, at) => ({ value: key || null, ...seriesOf(3 + at) })),
    other: others > 0 ? { groups: others, ...seriesOf(2) } : null,
    unmeasuredRuns: extent.unmeasuredRuns,
    unsearchedRuns,
  };
}

function sourcesOf(runs: string, { since, until }: TrendQuery, by: TrendKey | undefined): Source[] {
  const isOfCalls = by === "model" || by === "tool";
  const inRange = stepConditions({ since, until });
  const count = (condition = "1"): string => `toUInt32(countIf(${condition}))`;
  const outcomes = (ms: string, isTimed: string, hasFailed: string, hasEnded: string): Source["figures"] => ({
    quantiles: `quantilesExactInclusiveIf(0.5, 0.95)(toFloat32(${ms}), ${isTimed} AND ${hasEnded})`,
    timed: count(`${isTimed} AND ${hasEnded}`),
    errors: count(hasFailed),
    ended: count(hasEnded),
  });
  const duration = "measures['durationMs']";
  const ofRuns: Source = {
    from: runs,
    keys: by === "model" ? "if(empty(models), [''], models)" : by === "tool" ? "tools" : `[${by}]`,
    time: "listed_at",
    figures: {
      runs: count(),
      flagged: count(`measures['flagged'] = 1 AND ${HAS_ENDED}`),
      checked: count(`${IS_MEASURED} AND ${HAS_ENDED}`),
      ...(!isOfCalls && outcomes(duration, `${duration} > 0 AND status != 'lost'`, "status = 'failed'", HAS_ENDED)),
    },
  };
  const total = (column: string): string => `toFloat64(sum(line.${column}))`;
  const ofSpending: Source = {
    // What has no time of its own is placed at its run's.
    from: `(SELECT arrayJoin(spending) AS line, if(line.at = 0, listed_at, line.at) AS at, ${isOfCalls ? `line.${by}` : (by ?? "''")} AS spender
      FROM ${runs}) WHERE ${inRange} ${by === "tool" ? "AND spender != ''" : ""}`,
    keys: "[spender]",
    time: "at",
    figures: {
      costUsd: total("costUsd"),
      inputTokens: total("inputTokens"),
      outputTokens: total("outputTokens"),
      unpricedCalls: total("unpricedCalls"),
      unpricedTokens: total("unpricedTokens"),
      uncountedCalls: total("uncountedCalls"),
    },
  };
  const kinds = by === "tool" ? TOOL_KINDS : ["model", "embedding"];
  const ofCalls: Source = {
    from: `${stepsOf(runs)} AND kind IN ('${kinds.join("', '")}') AND ${inRange}`,
    keys: by === "tool" ? "[name]" : "[JSONExtractString(details, 'model')]",
    time: "at",
    // A call that shows only in a model's messages has a time, but no length.
    figures: outcomes(
      "(ended_at - at) / 1e6",
      "steps.timed AND ended_at > at",
      "status = 'error'",
      "status IN ('ok', 'error')",
    ),
  };
  return [ofRuns, ofSpending, ...(isOfCalls ? [ofCalls] : [])];
}

/** The periods are cut off at the ends of the range, so that a search for one finds what it counted. */
function edgesIn(
  { since, until }: Params,
  extent: { low: string; high: string },
  cut: (low: bigint, high: bigint) => bigint[],
): string[] {
  const low = BigInt(`${since ?? extent.low}`);
  const high = until === undefined ? BigInt(extent.high) : BigInt(`${until}`) - 1n;
  const [first, ...rest] = cut(low, high > low ? high : low).map((edge) => timeColumn(`${edge}`));
  return [since ?? first, ...rest.slice(0, -1), until ?? rest.at(-1)].map(String);
}

/** The first groups by the sum of these figures, and then by their runs. Each row also tells how many there are in all. */
function rank(
  { engine }: Scope,
  sources: Source[],
  by: (keyof Sums)[],
  params: Params,
): Promise<{ key: string; groups: number }[]> {
  const weightIn = ({ figures }: Source): string[] => by.flatMap((name) => figures[name] ?? []);
  // Calls are many, and name no group that their runs do not.
  const weighed = sources
    .filter((source, at) => at < 2 || weightIn(source).length > 0)
    .map(
      (source) => `SELECT toString(arrayJoin(${source.keys})) AS key, toUInt32(${source.figures.runs ?? 0}) AS members,
        toFloat64(${[0, ...weightIn(source).map((sql) => `ifNull(${sql}, 0)`)].join(" + ")}) AS weight FROM ${source.from} GROUP BY key`,
    );
  return select(
    engine,
    `SELECT key, toUInt32(count() OVER ()) AS groups FROM (${weighed.join(" UNION ALL ")})
    GROUP BY key ORDER BY sum(weight) DESC, sum(members) DESC, key LIMIT {limit:UInt32}`,
    params,
  );
}

function figuresOf({ quantiles, errors, ended, flagged, checked, costUsd, ...sums }: Sums = NO_SUMS): TrendFigures {
  const ratio = (numerator: number, denominator: number): Ratio => ({
    numerator,
    denominator,
    value: denominator === 0 ? null : numerator / denominator,
  });
  const rounded = (value: number | null | undefined, digits: number): number | null =>
    value == null ? null : Number(value.toPrecision(digits));
  return {
    ...sums,
    costUsd: rounded(costUsd, 9),
    p50Ms: rounded(quantiles[0], 6),
    p95Ms: rounded(quantiles[1], 6),
    errorRate: ratio(errors, ended),
    findingRate: ratio(flagged, checked),
  };
}
