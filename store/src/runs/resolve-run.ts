import { abbreviates, InputError, NotFoundError, oneLine, SHORTEST_PREFIX } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { findRuns, runOf, type StoredRun, tracesUnder } from "./run-membership.ts";

const MOST_COMPLETIONS = 100;

export interface Naming {
  /** No prefix will do. It is for whatever changes or destroys. */
  whole?: boolean;
}

/** Finds a run by its id, an id that it had earlier, one of its trace ids, or what `abbreviates` one of those. */
export async function resolveRun(scope: Scope, reference: string, { whole }: Naming = {}): Promise<StoredRun> {
  const shown = quoted(reference);
  // Trace ids are stored in lower case, and other tools print them in either.
  const spellings = new Set([reference, /^[0-9a-f]+$/i.test(reference) ? reference.toLowerCase() : reference]);
  const nearMisses: string[] = [];
  for (const spelling of spellings) {
    let runs = spelling === reference || spelling.length === 32 ? await runsUnder(scope, [spelling]) : [];
    if (runs.length === 0) {
      const completions = await keysStarting(scope, spelling);
      nearMisses.push(...completions.filter((key) => key !== spelling));
      if (!whole)
        runs = await runsUnder(
          scope,
          completions.filter((key) => abbreviates(spelling, key)),
        );
    }
    if (runs.length === 1) return runs[0];
    if (runs.length > 1) {
      const some = runs.slice(0, 5).map((run) => oneLine(run.id, 80));
      throw new InputError(`${shown} fits more than one run, such as ${some.join(", ")}. Give a whole run id.`);
    }
  }
  const rule = whole
    ? "A change to a run takes its whole id."
    : `Only a UUID or an id of 16 or more hex digits may be shortened, to at least ${SHORTEST_PREFIX} characters.`;
  const hint = nearMisses.length > 0 ? ` Did you mean ${nearMisses.slice(0, 3).map(quoted).join(" or ")}? ${rule}` : "";
  throw new NotFoundError(`No run or trace has the id ${shown}.${hint}`);
}

const quoted = (id: string): string => JSON.stringify(id.length > 200 ? oneLine(id, 200) : id);

async function keysStarting({ engine, project }: Scope, prefix: string): Promise<string[]> {
  const rows = await select<{ key: string }>(
    engine,
    `SELECT DISTINCT key FROM trace_keys WHERE project = {project:String} AND startsWith(key, {prefix:String})
    ORDER BY key LIMIT {limit:UInt32}`,
    { project, prefix, limit: MOST_COMPLETIONS },
  );
  return rows.map((row) => row.key);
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
