import type { FoundStep, ResourceEdge, ResourceEdges } from "@headwater/model";
import { LIVE_RUNS, stepsOf } from "../derived-tables.ts";
import { inPieces, type Scope, select } from "../engine.ts";
import { STORED_STEP } from "../step-rows.ts";
import { type StepRow, withRuns } from "./steps.ts";

/** A run's id, and a step's number. */
type Place = [string, number];

interface Row extends Pick<ResourceEdge, "resource" | "versions"> {
  reader: Place;
  writer: Place;
}

const stepsWhere = (ofRun: string): string => `${stepsOf(`${LIVE_RUNS} AND ${ofRun}`)} AND ${ofRun}`;
const OWN_STEPS = stepsWhere("run_id = {run:String}");

/** A write that was refused, recognised as a repeat or made in a sandbox changed nothing that another run could read. */
const WROTE = `written AND status != 'error'
  AND NOT (JSONExtractBool(details, 'effect', 'deduplicated') OR JSONExtractBool(details, 'effect', 'sandbox'))`;

/** These steps' reads or writes of the resources that this run has in `own`. */
function accesses(steps: string, kind: "reads" | "writes", own: "reads" | "writes"): string {
  return `SELECT run_id, step, ${kind === "reads" ? "at" : "ended_at"} AS moment,
      (arrayJoin(arrayZip(resources, resource_versions, resource_written)) AS access).1 AS id,
      access.2 AS seen, access.3 AS written
    FROM ${steps} AND timed AND ${kind === "writes" ? `has(resource_written, true) AND ${WROTE}` : "NOT written"}
    AND id IN (SELECT arrayJoin(arrayFilter((_, wrote) -> wrote = ${own === "writes"}, resources, resource_written)) FROM ${OWN_STEPS})`;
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

export async function findResourceEdges(scope: Scope, run: string, limit = 200): Promise<ResourceEdges> {
  const params = { project: scope.project, run, limit: limit + 1 };
  const edges = async (own: "reads" | "writes"): Promise<ResourceEdge[]> => {
    const all = stepsOf(LIVE_RUNS);
    // The join takes the last write by any run. If that is the reader's own, there is no edge across runs.
    const rows = await select<Row>(
      scope.engine,
      `SELECT r.id AS resource, (r.run_id, r.step) AS reader, (w.run_id, w.step) AS writer,
        multiIf(r.seen = '' OR w.seen = '', 'unknown', r.seen = w.seen, 'same', 'different') AS versions
      FROM (${accesses(own === "reads" ? OWN_STEPS : all, "reads", own)}) AS r
      ASOF JOIN (${accesses(all, "writes", own)}) AS w ON r.id = w.id AND r.moment > w.moment
      WHERE r.run_id != w.run_id AND ${own === "reads" ? "r" : "w"}.run_id = {run:String}
      ORDER BY r.moment, r.run_id, r.step, r.id LIMIT {limit:UInt32}`,
      params,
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
  const [incoming, outgoing, [{ untimed }]] = await Promise.all([
    edges("reads"),
    edges("writes"),
    select<{ untimed: number }>(
      scope.engine,
      `SELECT toUInt32(count()) AS untimed FROM ${OWN_STEPS} AND NOT timed AND notEmpty(resources)`,
      params,
    ),
  ]);
  return {
    incoming: incoming.slice(0, limit),
    outgoing: outgoing.slice(0, limit),
    cut: Math.max(incoming.length, outgoing.length) > limit,
    untimed,
  };
}
