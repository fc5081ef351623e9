import { InputError, NotFoundError, oneLine } from "@headwater/model";
import { type Scope, select } from "./engine.ts";
import { findRuns, runOf, type StoredRun, tracesUnder } from "./run-membership.ts";

const SHORTEST_PREFIX = 6;
const MOST_COMPLETIONS = 100;

/** Finds a run by its id, an id that it had earlier, one of its trace ids, or the start of any of those. */
export async function resolveRun(scope: Scope, reference: string): Promise<StoredRun> {
  const shown = JSON.stringify(oneLine(reference, 200));
  // Trace ids are stored in lower case, and other tools print them in either.
  const spellings = new Set([reference, /^[0-9a-f]+$/i.test(reference) ? reference.toLowerCase() : reference]);
  for (const spelling of spellings) {
    const runs = await runsNamed(scope, spelling);
    if (runs.length === 1) return runs[0];
    if (runs.length > 1) {
      const some = runs.slice(0, 5).map((run) => oneLine(run.id, 80));
      throw new InputError(`${shown} fits more than one run, such as ${some.join(", ")}. Give a whole run id.`);
    }
  }
  const hint = reference.length < SHORTEST_PREFIX ? ` A prefix needs at least ${SHORTEST_PREFIX} characters.` : "";
  throw new NotFoundError(`No run or trace has the id ${shown}.${hint}`);
}

async function runsNamed(scope: Scope, reference: string): Promise<StoredRun[]> {
  const exact = await runsUnder(scope, [reference]);
  if (exact.length > 0 || reference.length < SHORTEST_PREFIX) return exact;
  const completions = await select<{ key: string }>(
    scope.engine,
    `SELECT DISTINCT key FROM trace_keys WHERE project = {project:String} AND startsWith(key, {prefix:String})
    ORDER BY key LIMIT {limit:UInt32}`,
    { project: scope.project, prefix: reference, limit: MOST_COMPLETIONS },
  );
  return runsUnder(
    scope,
    completions.map((row) => row.key),
  );
}

/** A key stands for the run of that id or, if there is none, for the runs that its traces have gone to. */
async function runsUnder(scope: Scope, keys: string[]): Promise<StoredRun[]> {
  const traces = await tracesUnder(scope, keys);
  const runIds = new Set(
    keys.flatMap((key) => {
      const owners = traces.filter((trace) => trace.id === key || trace.keys.includes(key)).map((trace) => trace.runId);
      return owners.includes(key) ? [key] : owners;
    }),
  );
  if (keys.length > 1 || !runIds.has(keys[0])) return findRuns(scope, [...runIds]);
  // The usual case, a run named by its id, needs no second query.
  const members = traces.filter((trace) => trace.runId === keys[0]);
  return [runOf(keys[0], members)];
}
