import {
  ANY_ATTRIBUTE,
  InputError,
  type RunFilter,
  type RunPage,
  type RunSearch,
  type RunSort,
} from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { attributesIn, hasAttribute, matchingRuns, paramsOf, type Redacted, reachOf } from "./conditions.ts";
import { type Order, readPage } from "./page.ts";
import type { WindowSizes } from "./windows.ts";

/** Runs that came in one file share a time, and keep the file's order. */
export const RUN_ORDER: Order = ["listed_at", "source_index", "run_id"];

/** Greatest first, in millionths. Runs that lack the figure follow, newest first, as 2^45 is above any time in milliseconds. */
const byMeasure = (name: string, scale = 1e6): Order => [
  `if(mapContains(measures, '${name}'), toUInt64(${2 ** 45} + clamp(measures['${name}'] * ${scale}, 0., 1e18)), intDiv(listed_at, 1000000))`,
  "source_index",
  "run_id",
];

const ORDERS: Record<RunSort, Order> = {
  newest: RUN_ORDER,
  cost: byMeasure("pricedUsd", 1e9),
  duration: byMeasure("durationMs"),
  tokens: byMeasure("tokens"),
};

type Row = Record<"summary" | "received" | "incident" | "user", string> & { pricedUsd: number | null };

export async function listRuns(
  scope: Scope,
  { limit, cursor, sort = "newest", ...search }: RunFilter & Redacted,
  sizes?: WindowSizes,
): Promise<RunPage> {
  const { resource, text, redacted } = search;
  const mayStopEarly = sort === "newest" && (text !== undefined || resource !== undefined);
  const prefix = sort === "newest" ? "" : `${sort}.`;
  if (cursor?.startsWith(prefix) === false) throw new InputError(`The cursor is not from a list sorted by ${sort}.`);
  const [{ rows, nextCursor, ...count }, unsearchedRuns] = await Promise.all([
    readPage<Row>(
      scope.engine,
      {
        columns: `summary, if(received_at > 0, received_at, listed_at) AS received, incident, user,
          if(mapContains(measures, 'pricedUsd'), measures['pricedUsd'], NULL) AS pricedUsd`,
        from: (times) => matchingRuns(search, times),
        order: ORDERS[sort],
        reach: mayStopEarly ? reachOf(search, { resource, text, redacted }) : undefined,
        sizes,
      },
      paramsOf(scope.project, search),
      { limit, cursor: cursor?.slice(prefix.length) },
    ),
    countUnsearchedRuns(scope, search),
  ]);
  const runs = rows.map((row) => ({
    ...JSON.parse(row.summary),
    receivedAt: row.received,
    incident: row.incident || undefined,
    user: row.user || undefined,
    pricedUsd: row.pricedUsd,
  }));
  return { runs, ...count, unsearchedRuns, nextCursor: nextCursor && prefix + nextCursor };
}

/** The runs that a filter on attributes leaves out, although they may have them. */
export async function countUnsearchedRuns({ engine, project }: Scope, search: RunSearch & Redacted): Promise<number> {
  const keys = attributesIn(search).map(({ key }) => key);
  if (keys.length === 0) return 0;
  const has = keys.map((_, at) => hasAttribute(at));
  const mayHave = has.map(
    (sql, at) => `(${sql} OR hasAny(attributes, ['${ANY_ATTRIBUTE}', {keys:Array(String)}[${at + 1}]]))`,
  );
  const [{ runs }] = await select<{ runs: number }>(
    engine,
    `SELECT toUInt32(count()) AS runs FROM ${matchingRuns({ ...search, attribute: undefined })}
      AND ${mayHave.join(" AND ")} AND NOT (${has.join(" AND ")})`,
    { ...paramsOf(project, search), keys },
  );
  return runs;
}
