// How far something bad reached: along the edges of a run, and through what that run wrote into others.

import { type BlastRadius, groupBy, type TouchedRun } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { ALL_STEPS, LIVE_RUNS } from "../runs/derived-tables.ts";
import { STORED_STEP, type StoredStep, stepSummary } from "../runs/step-rows.ts";
import { findResourceEdges, type Place } from "./resource-edges.ts";

export const RUN_COLUMNS = "summary, run_id, edition, step_hours";

export interface RunRow {
  summary: string;
  run_id: string;
  edition: string;
  step_hours: number[];
}

interface Spread {
  touched: TouchedRun;
  /** The steps that depend on a consumer, and wrote something. */
  writers: number[];
  /** All that depend on one. */
  reached: number[];
}

/** Its number, the steps that it depends on, and whether it consumes and writes. For a consumer or an effect, the rest. */
type Step = [step: number, causes: number[], consumes: number, writes: number, shown: [StoredStep] | []];

/** `consumes` is the condition that makes a step a consumer. */
export async function spreadIn(
  { engine, project }: Scope,
  rows: RunRow[],
  consumes: string,
  params: object,
): Promise<Spread[]> {
  const graphs = await select<{ run_id: string; graph: Step[] }>(
    engine,
    `WITH toUInt8(${consumes}) AS consumes
    SELECT run_id,
      groupArray((step, causes, consumes, has(resource_written, true), if(consumes OR effect, [${STORED_STEP}], []))) AS graph
    FROM ${ALL_STEPS} AND hour IN CAST({hours:Array(String)} AS Array(UInt32)) AND run_id IN {runIds:Array(String)}
    AND edition IN {editions:Array(UUID)} GROUP BY run_id`,
    {
      ...params,
      project,
      hours: [...new Set(rows.flatMap((row) => row.step_hours))].map(String),
      runIds: rows.map((row) => row.run_id),
      editions: rows.map((row) => row.edition),
    },
  );
  const graphOf = new Map(graphs.map((row) => [row.run_id, row.graph]));
  return rows.map((row) => spread(JSON.parse(row.summary), graphOf.get(row.run_id) ?? []));
}

/** Causes come before their consequences, so one pass in step order reaches all that depends on a consumer. */
function spread(run: TouchedRun["run"], steps: Step[]): Spread {
  const touched: TouchedRun = { run, consumers: [], dependentEffects: [], laterEffects: [] };
  const writers: number[] = [];
  const consumerBehind = new Map<number, number>();
  for (const [number, causes, consumes, writes, [shown]] of steps.sort(([a], [b]) => a - b)) {
    const consumer = consumes ? number : causes.map((cause) => consumerBehind.get(cause)).find(Boolean);
    if (consumer) consumerBehind.set(number, consumer);
    if (consumer && writes) writers.push(number);
    if (!shown || consumerBehind.size === 0) continue;
    const step = stepSummary(shown);
    if (consumes) touched.consumers.push(step);
    if (step.effect && consumer) touched.dependentEffects.push({ ...step, consumer });
    else if (step.effect) touched.laterEffects.push(step);
  }
  return { touched, writers, reached: [...consumerBehind.keys()] };
}

const MOST_HOPS = 5;
const MOST_EDGES = 200;

/** The runs that read what a touched step had last written, and so on from those. */
export async function followOnward(scope: Scope, first: Spread[]): Promise<Pick<BlastRadius, "onward" | "onwardCut">> {
  const onward: BlastRadius["onward"] = [];
  const reached = new Set<string>();
  let [frontier, onwardCut] = [first, false];
  for (let hop = 0; ; hop++) {
    const writers = frontier.flatMap(({ touched: { run }, writers }) =>
      writers.flatMap((step): Place[] => (reached.has(`${step} ${run.id}`) ? [] : [[run.id, step]])),
    );
    for (const { touched, reached: steps } of frontier)
      for (const step of steps) reached.add(`${step} ${touched.run.id}`);
    if (writers.length === 0 || hop === MOST_HOPS) return { onward, onwardCut: onwardCut || writers.length > 0 };
    const steps = writers.slice(0, MOST_EDGES);
    const { outgoing, cut } = await findResourceEdges(scope, [...new Set(steps.map(([run]) => run))], MOST_EDGES, {
      kind: "writes",
      steps,
    });
    const edges = outgoing.filter(
      ({ reader, versions }) => versions !== "different" && !reached.has(`${reader.step} ${reader.run.id}`),
    );
    const edgesInto = groupBy(edges, ({ reader }) => reader.run.id);
    const rows = await select<RunRow>(
      scope.engine,
      `SELECT ${RUN_COLUMNS} FROM ${LIVE_RUNS} AND run_id IN {ids:Array(String)} ORDER BY run_id`,
      { project: scope.project, ids: [...edgesInto.keys()] },
    );
    const readers = edges.map(({ reader }) => `${reader.step} ${reader.run.id}`);
    frontier = await spreadIn(scope, rows, "concat(toString(step), ' ', run_id) IN {readers:Array(String)}", {
      readers,
    });
    onwardCut ||= cut || steps.length < writers.length;
    for (const { touched } of frontier) {
      const [{ resource, writer }] = edgesInto.get(touched.run.id) ?? edges;
      onward.push({ ...touched, via: { resource, writer } });
    }
  }
}
