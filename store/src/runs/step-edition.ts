// A run's rows in `steps`. They are written whole, as a new edition, or a growing run amends the edition that it has.
import { hash, randomUUID } from "node:crypto";
import type { StepFacts } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { ALL_RUNS, LIVE_RUNS } from "./derived-tables.ts";
import { hourOf } from "./step-rows.ts";

/** The steps that a search for a tool looks at. */
export const TOOL_KINDS = ["tool", "validation"];
/** More than the steps at a run's end that an analysis gives again, whether or not they have changed. */
const RECENT_STEPS = 1000;
/** Every query of steps reads the lists of replaced rows, so a longer one is traded for a new edition. */
const MOST_REPLACED = 2000;

/** What it takes to amend an edition. */
export interface WrittenSteps {
  edition: string;
  /** For each step. */
  hours: number[];
  tools: (string | undefined)[];
  /** Digests of the steps that were last given, by number. */
  recent: Map<number, string>;
}

/** Gives the edition with these steps in it, and those of them that need a row. */
export function withSteps(
  given: StepFacts[],
  count: number,
  { before, mayGrow }: { before?: WrittenSteps; mayGrow: boolean },
): { written: WrittenSteps; changed: StepFacts[] } {
  const recent = new Map(
    mayGrow ? given.slice(-RECENT_STEPS).map((step) => [step.step, hash("sha1", JSON.stringify(step))]) : [],
  );
  const isSame = ({ step }: StepFacts): boolean => recent.has(step) && recent.get(step) === before?.recent.get(step);
  const changed = given.filter((step) => !isSame(step));
  const [hours, tools] = [before?.hours.slice(0, count) ?? [], before?.tools.slice(0, count) ?? []];
  for (const step of changed) {
    hours[step.step - 1] = hourOf(step);
    tools[step.step - 1] = TOOL_KINDS.includes(step.kind) ? step.name.toWellFormed() : undefined;
  }
  return { written: { edition: before?.edition ?? randomUUID(), hours, tools, recent }, changed };
}

/** The generation of the run's summary, if all of its steps are there and no other analysis has written any since. */
export async function amendableGeneration({ engine, project }: Scope, runId: string): Promise<bigint | undefined> {
  const OF_RUN = "run_id = {runId:String}";
  const params = { project, runId: runId.toWellFormed() };
  const [run] = await select<{ generation: string; edition: string; step_count: number }>(
    engine,
    `SELECT generation, edition, step_count FROM ${LIVE_RUNS} AND ${OF_RUN} AND length(replaced) < ${MOST_REPLACED}`,
    params,
  );
  if (!run) return undefined;
  const [{ sound }] = await select<{ sound: number }>(
    engine,
    `WITH edition = {edition:UUID} AS own
    SELECT toUInt8(countIf(own AND (generation, step) NOT IN (${replacedIn(OF_RUN)})) = {step_count:UInt32}
      AND maxIf(generation, NOT own) < minIf(generation, own)) AS sound
    FROM steps WHERE project = {project:String} AND ${OF_RUN}`,
    { ...params, ...run },
  );
  return sound ? BigInt(run.generation) : undefined;
}

const replacedIn = (runs: string): string =>
  `SELECT gone.1, gone.2 FROM (SELECT arrayJoin(replaced) AS gone FROM ${ALL_RUNS} AND ${runs} AND edition = {edition:UUID})`;

/** The steps of an edition that get a new row, and how many it has from now on. */
export interface Amendment {
  edition: string;
  steps: number[];
  count: number;
}

/** The edition's rows that will no longer count. Those that merges have dropped need no mention. */
export async function rowsReplacedBy(
  { engine, project }: Scope,
  runId: string,
  { edition, steps, count }: Amendment,
): Promise<[generation: string, step: number][]> {
  const OF_RUN = "run_id = {runId:String}";
  // On a cluster, another replica may not have merged yet.
  const earlier = engine.cluster ? `UNION DISTINCT ${replacedIn(OF_RUN)}` : "";
  const rows = await select<{ generation: string; step: number }>(
    engine,
    `SELECT * FROM (SELECT generation, step FROM steps
    WHERE project = {project:String} AND ${OF_RUN} AND edition = {edition:UUID} AND (step > {count:UInt32}
      OR step IN CAST({steps:Array(String)} AS Array(UInt32)) OR (generation, step) IN (${replacedIn(OF_RUN)})) ${earlier})`,
    { project, runId: runId.toWellFormed(), edition, count, steps: steps.map(String) },
  );
  return rows.map(({ generation, step }) => [generation, step]);
}
