// Trace files as a command takes them: runs are picked by flag, and trouble is told on the terminal.
import { abbreviates, InputError, isHandshake, type Limits } from "@headwater/model";
import { reportFailure } from "../failure.ts";
import { tell } from "../terminal/output.ts";
import { isFolder } from "./find-files.ts";
import { type FileRun, type Listener, readBatches, readRuns, runsOf } from "./read-runs.ts";

export const TERMINAL: Listener = { tell, failed: reportFailure };

/** The run that `--run` names, or the only one, in a file or a folder. */
export async function readOneRun(name: string, wanted: string | undefined, limits: Limits): Promise<FileRun> {
  return pickRun(name, await readRunsOf(name, limits), wanted, "--run");
}

export async function readRunsOf(name: string, limits: Limits): Promise<FileRun[]> {
  const runs: FileRun[] = [];
  if (await isFolder(name)) for await (const run of readRuns([name], limits, TERMINAL)) runs.push(run);
  else for (const run of runsOf(name, await readBatches(name, limits, TERMINAL))) runs.push(run);
  return runs;
}

export function pickRun(name: string, runs: FileRun[], wanted: string | undefined, flag: string): FileRun {
  const found = wanted === undefined ? onlyRun(runs) : findRun(runs, wanted);
  if (found) return found;
  if (runs.length === 0) throw new InputError(`${name} holds no run that could be read.`);
  if (runs.length === 1) throw new InputError(`${name} holds one run, which is not "${wanted}"; leave out ${flag}.`);
  const problem = wanted === undefined ? "" : `, and "${wanted}" does not pick out one of them`;
  throw new InputError(
    `${name} holds ${runs.length} runs${problem}; choose one with ${flag}, by id or by index (0 to ${runs.length - 1}).`,
  );
}

function onlyRun(runs: FileRun[]): FileRun | undefined {
  const real = runs.length === 1 ? runs : runs.filter(({ records }) => !isHandshake(records));
  return real.length === 1 ? real[0] : undefined;
}

function findRun(runs: FileRun[], wanted: string): FileRun | undefined {
  const exact = (/^\d+$/.test(wanted) && runs[Number(wanted)]) || runs.find(({ id }) => id === wanted);
  if (exact) return exact;
  const matches = runs.filter(
    ({ id, records }) => abbreviates(wanted, id) || records.some(({ traceId }) => abbreviates(wanted, traceId)),
  );
  return new Set(matches.map(({ id }) => id)).size === 1 ? matches[0] : undefined;
}
