import type { ResourceEdge, ResourceEdges } from "@headwater/model";
import { LIVE_RUNS, stepsOf } from "../derived-tables.ts";
import { type Scope, select } from "../engine.ts";
import { STORED_STEP, type StoredStep } from "../step-rows.ts";
import { matchingSteps } from "./conditions.ts";
import { withRuns } from "./steps.ts";

interface Row extends Pick<ResourceEdge, "resource" | "versions"> {
  reader_run: string;
  reader: StoredStep;
  writer_run: string;
  writer: StoredStep;
}

const OWN_STEPS = matchingSteps({ run: "" });

/** A write that was refused, recognised as a repeat or made in a sandbox changed nothing that another run could read. */
const WROTE = `status != 'error'
  AND NOT (JSONExtractBool(details, 'effect', 'deduplicated') OR JSONExtractBool(details, 'effect', 'sandbox'))`;

/** Every run's reads or writes of the resources that this run has in `own`. */
function accesses(column: "reads" | "writes", own: "reads" | "writes"): string {
  return `SELECT run_id, step, ${STORED_STEP} AS stored, ${column === "reads" ? "at" : "ended_at"} AS moment,
      (arrayJoin(arrayZip(${column}, ${column === "reads" ? "read" : "write"}_versions)) AS access).1 AS id, access.2 AS seen
    FROM ${stepsOf(LIVE_RUNS)} AND timed ${column === "writes" ? `AND ${WROTE}` : ""}
    AND id IN (SELECT arrayJoin(${own}) FROM ${OWN_STEPS})`;
}

export async function findResourceEdges(scope: Scope, run: string, limit = 200): Promise<ResourceEdges> {
  const params = { project: scope.project, run, limit: limit + 1 };
  const edges = async (own: "reads" | "writes"): Promise<ResourceEdge[]> => {
    // The join takes the last write by any run. If that is the reader's own, there is no edge across runs.
    const rows = await select<Row>(
      scope.engine,
      `SELECT r.id AS resource, r.run_id AS reader_run, r.stored AS reader, w.run_id AS writer_run, w.stored AS writer,
        multiIf(r.seen = '' OR w.seen = '', 'unknown', r.seen = w.seen, 'same', 'different') AS versions
      FROM (${accesses("reads", own)}) AS r ASOF JOIN (${accesses("writes", own)}) AS w
        ON r.id = w.id AND r.moment > w.moment
      WHERE r.run_id != w.run_id AND ${own === "reads" ? "reader_run" : "writer_run"} = {run:String}
      ORDER BY r.moment, r.run_id, r.step, r.id LIMIT {limit:UInt32}`,
      params,
    );
    const ends = await withRuns(
      scope,
      rows.flatMap((row) => [
        { run_id: row.writer_run, stored: row.writer },
        { run_id: row.reader_run, stored: row.reader },
      ]),
    );
    return rows.map(({ resource, versions }, at) => ({
      resource,
      writer: ends[2 * at],
      reader: ends[2 * at + 1],
      versions,
    }));
  };
  const [incoming, outgoing, [{ untimed }]] = await Promise.all([
    edges("reads"),
    edges("writes"),
    select<{ untimed: number }>(
      scope.engine,
      `SELECT toUInt32(count()) AS untimed FROM ${OWN_STEPS} AND NOT timed AND notEmpty(arrayConcat(reads, writes))`,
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
