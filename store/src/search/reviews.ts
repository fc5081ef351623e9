// Which runs the judge should review, and how many it and the rules have checked.
import { type Coverage, isUnfinished, type RunScope, RunStatus, type RunSummary } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { LIVE_RUNS } from "../runs/derived-tables.ts";
import { matchingRuns, paramsOf } from "./conditions.ts";

type Group = "pointed" | "sampled" | "asked";

/** A run's columns for these queries. A reviewed run stays in the group that it was chosen from. */
export function reviewColumns({ status, attention, hasLowScore, counts, review }: RunSummary): object {
  const isFinished = !isUnfinished(status) && counts.steps > 0;
  // A review whose words have been erased is neither clean nor due.
  const isCounted = isFinished && review?.faults !== null;
  const isPointed = attention !== undefined || status === "failed" || hasLowScore || counts.errors > 0;
  const current = review?.isCurrent ? review : undefined;
  return {
    judge_group: isCounted ? (current?.chosen ?? (isPointed ? "pointed" : "sampled")) : "",
    judge_verdict: current ? (current.faults ? "faulted" : "reviewed") : "",
  };
}

export interface DueReviews {
  /** Of the last record's arrival, in nanoseconds. */
  since: bigint;
  until: bigint;
  /** The share of the runs that nothing points at. */
  sample: number;
  skip: string[];
  most: number;
}

/** The most suspect first. A run's id decides whether it is in the sample, so every process and every day agree. */
export function findDueReviews({ engine, project }: Scope, due: DueReviews): Promise<{ id: string; chosen: Group }[]> {
  const recent = "received_at BETWEEN {since:UInt64} AND {until:UInt64}";
  return select(
    engine,
    `SELECT run_id AS id, judge_group AS chosen FROM ${LIVE_RUNS} AND ${recent} AND judge_verdict = '' AND erased = ''
      AND (judge_group = 'pointed' OR (judge_group = 'sampled' AND cityHash64(run_id) % 1000000 < {sample:Float64} * 1000000))
      AND run_id NOT IN {skip:Array(String)}
    ORDER BY (attention OR status = 'failed') DESC, judge_group, received_at DESC LIMIT {most:UInt32}`,
    { ...due, project, since: `${due.since}`, until: `${due.until}` },
  );
}

/** With fewer, a group's rate says too little. */
const FEWEST_REVIEWS = 10;

export async function countReviews(
  { engine, project }: Scope,
  scope: RunScope,
): Promise<Pick<Coverage, Group | "estimatedFaulted">> {
  const rows = await select<Coverage[Group] & { name: string }>(
    engine,
    `SELECT judge_group AS name, toUInt32(count()) AS runs, toUInt32(countIf(judge_verdict != '')) AS reviewed,
      toUInt32(countIf(judge_verdict = 'faulted')) AS faulted FROM ${matchingRuns(scope)} GROUP BY name`,
    paramsOf(project, scope),
  );
  const groups = ["pointed", "sampled", "asked"].map((group) => {
    const { runs = 0, reviewed = 0, faulted = 0 } = rows.find(({ name }) => name === group) ?? {};
    return { runs, reviewed, faulted };
  });
  const isKnown = groups.every(({ runs, reviewed }) => reviewed >= Math.min(runs, FEWEST_REVIEWS));
  const estimate = groups.reduce(
    (sum, { runs, reviewed, faulted }) => sum + (faulted && (runs * faulted) / reviewed),
    0,
  );
  const [pointed, sampled, asked] = groups;
  return { pointed, sampled, asked, estimatedFaulted: isKnown ? Math.round(estimate) : null };
}

export async function countChecks({ engine, project }: Scope, scope: RunScope): Promise<Coverage["checks"]> {
  const counts = ["checked", "withoutContent", "unfinished", "unanalysed"].map(
    (kind) => `toUInt32(countIf(kind = '${kind}')) AS ${kind}`,
  );
  const [checks] = await select<Coverage["checks"]>(
    engine,
    `WITH multiIf(NOT mapContains(measures, 'lacksContent'), 'unanalysed', measures['lacksContent'] = 1, 'withoutContent',
      status IN ('${RunStatus.options.filter(isUnfinished).join("', '")}'), 'unfinished', 'checked') AS kind
    SELECT toUInt32(count()) AS runs, ${counts},
      toUInt32(countIf(kind = 'checked' AND measures['underPolicy'] = 1)) AS underPolicy FROM ${matchingRuns(scope)}`,
    paramsOf(project, scope),
  );
  return checks;
}
