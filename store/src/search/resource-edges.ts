import type { FoundStep, ResourceEdge, ResourceEdges } from "@headwater/model";
import { inPieces, type Scope, select } from "../engine/engine.ts";
import { LIVE_RUNS, stepsOf } from "../runs/derived-tables.ts";
import { STORED_STEP } from "../runs/step-rows.ts";
import { type StepRow, withRuns } from "./steps.ts";

/** A run's id, and a step's number. */
export type Place = [string, number];

interface Row extends Pick<ResourceEdge, "resource" | "versions"> {
  reader: Place;
  writer: Place;
}

const stepsWhere = (ofRun: string): string => `${stepsOf(`${LIVE_RUNS} AND ${ofRun}`)} AND ${ofRun}`;

/** A write that was refused, recognised as a repeat or made in a sandbox changed nothing that another run could read. */
const WROTE = `written AND status != 'error'
  AND NOT (JSONExtractBool(details, 'effect', 'deduplicated') OR JSONExtractBool(details, 'effect', 'sandbox'))`;

type Kind = "reads" | "writes";

/** Each id is compared with every step's, so a longer list costs more than the index saves. */
const MOST_INDEXED = 100;

const idsOf = (kind: Kind): string =>
  `arrayFilter((_, wrote) -> wrote = ${kind === "writes"}, resources, resource_written)`;

/** These steps' reads or writes of the resources that the query `ids` gives. */
function accesses(steps: string, kind: Kind, ids: string): string {
  return `SELECT run_id, step, ${kind === "reads" ? "at" : "ended_at"} AS moment,
      (arrayJoin(arrayZip(resources, resource_versions, resource_written)) AS access).1 AS id,
      access.2 AS seen, access.3 AS written
    FROM ${steps} AND timed AND ${kind === "writes" ? `has(resource_written, true) AND ${WROTE}` : "NOT written"}
    AND id IN (${ids})`;
}

/** By `placeKey`. */
async function stepsAt(scope: Scope, places: Place[]): Promise<Map<string, FoundStep>> {
  const sql = `SELECT run_id, ${STORED_STEP} AS stored FROM ${stepsWhere("run_id IN {runIds:Array(String)}")}
    AND concat(toString(step), ' ', run_id) IN {keys:Array(String)}`;
  const rows = await inPieces([...new Set(places.map(placeKey))], (keys) => {
    const runIds = keys.map((key) => key.slice(key.indexOf(" ") + 1));
    return select<StepRow>(scope.engine, sql, { project: scope.project, runIds, keys });
  });
  return new Map((await withRuns(scope, rows)).map((step) => [placeKey([step.run.id, step.step]), step]));
}

const placeKey = ([runId, step]: Place): string => `${step} ${runId}`;

/** With `only`, just the edges into those steps' reads, or out of their writes. */
export async function findResourceEdges(
  scope: Scope,
  runs: string[],
  limit = 200,
  only?: { kind: Kind; steps: Place[] },
): Promise<ResourceEdges> {
  const { steps: places = [] } = only ?? {};
  const params = {
    project: scope.project,
    runs,
    limit: limit + 1,
    places: places.map(placeKey),
    numbers: places.map(([, step]) => String(step)),
  };
  const ownSteps = `${stepsWhere("run_id IN {runs:Array(String)}")} AND ${only ? "step IN CAST({numbers:Array(String)} AS Array(UInt32))" : 1}`;
  const [{ untimed, ...resources }] = await select<Record<Kind, string[]> & { untimed: number }>(
    scope.engine,
    `SELECT groupUniqArrayArray(${MOST_INDEXED + 1})(${idsOf("reads")}) AS reads,
      groupUniqArrayArray(${MOST_INDEXED + 1})(${idsOf("writes")}) AS writes,
      toUInt32(countIf(NOT timed AND notEmpty(resources))) AS untimed
    FROM ${ownSteps}`,
    params,
  );
  const edges = async (own: Kind): Promise<ResourceEdge[]> => {
    const ids = resources[own];
    if (ids.length === 0 || (only && only.kind !== own)) return [];
    const all = `${stepsOf(LIVE_RUNS)} AND ${ids.length > MOST_INDEXED ? 1 : "hasAny(resources, {ids:Array(String)})"}`;
    const ownIds = `SELECT arrayJoin(${idsOf(own)}) FROM ${ownSteps}`;
    const end = own === "reads" ? "r" : "w";
    // The join takes the last write by any run. If that is the reader's own, there is no edge across runs.
    const rows = await select<Row>(
      scope.engine,
      `SELECT r.id AS resource, (r.run_id, r.step) AS reader, (w.run_id, w.step) AS writer,
        multiIf(r.seen = '' OR w.seen = '', 'unknown', r.seen = w.seen, 'same', 'different') AS versions
      FROM (${accesses(own === "reads" ? ownSteps : all, "reads", ownIds)}) AS r
      ASOF JOIN (${accesses(all, "writes", ownIds)}) AS w ON r.id = w.id AND r.moment > w.moment
      WHERE r.run_id != w.run_id AND ${end}.run_id IN {runs:Array(String)}
      AND ${only ? `concat(toString(${end}.step), ' ', ${end}.run_id) IN {places:Array(String)}` : 1}
      ORDER BY r.moment, r.run_id, r.step, r.id LIMIT {limit:UInt32}`,
      { ...params, ids },
    );
    const steps = await stepsAt(
      scope,
      rows.flatMap(({ reader, writer }) => [reader, writer]),
    );
    return rows.flatMap(({ resource, versions, ...ends }) => {
      const [writer, reader] = [ends.writer, ends.reader].map((place) => steps.get(placeKey(place)));
      // A run may be retired between the two queries.
      return writer && reader ? [{ resource, writer, reader, versions }] : [];
    });
  };
  const [incoming, outgoing] = await Promise.all([edges("reads"), edges("writes")]);
  return {
    incoming: incoming.slice(0, limit),
    outgoing: outgoing.slice(0, limit),
    cut: Math.max(incoming.length, outgoing.length) > limit,
    untimed,
  };
}
