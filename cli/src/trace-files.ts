import { constants } from "node:buffer";
import { readFile } from "node:fs/promises";
import { readTraceFile, UnknownFormatError, whatIsRead } from "@headwater/collector";
import {
  ATTR,
  betterRunKey,
  groupRuns,
  InputError,
  type Limits,
  listed,
  runKeyOf,
  type TraceRecord,
} from "@headwater/model";
import { reportFailure } from "./failure.ts";
import { type FoundFile, findFiles, isFolder } from "./find-files.ts";
import { tell } from "./terminal/output.ts";

type Batch = ReturnType<typeof readTraceFile>["batches"][number];

/** The records of one run, and where they were read. */
export interface FileRun {
  id: string;
  records: TraceRecord[];
  /** A folder stands for the files in it, where the run is spread over several. */
  files: string[];
  /** What `--run` takes to pick it out there, if it needs picking out. */
  choice?: string;
  /** The runs of its file that name the same task, itself among them. */
  trials?: FileRun[];
}

const SKIPPED_SHOWN = 5;

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  ELOOP: "it is a link that leads back to itself",
  EACCES: "permission to read it is denied",
};

async function readBatches(file: string, limits: Limits): Promise<Batch[]> {
  const bytes = await readFile(file).catch(({ code = "", message }: NodeJS.ErrnoException) => {
    throw new InputError(`${file}: ${READ_FAILURES[code] ?? message}.`);
  });
  // The request limit protects a server. A file here is bounded only by the longest text that Node can hold.
  const read = readTraceFile({ name: file, bytes }, { ...limits, requestBytes: constants.MAX_STRING_LENGTH });
  for (const warning of read.warnings) tell(`warning: ${warning}`);
  if (read.batches.every(({ records }) => records.length === 0)) throw new InputError(`${file}: it holds no runs.`);
  return read.batches;
}

interface ReadFile extends FoundFile {
  batches: Batch[];
  /** Its 1-based place among all the files, and how many those are. */
  place: [number, number];
}

/** Reads files and folders. A file that cannot be read is reported, and does not stop the rest. */
export async function* readEach(names: string[], limits: Limits): AsyncGenerator<ReadFile> {
  const { files, skipped } = await findFiles(names);
  let unrelated = 0;
  for (const [at, file] of files.entries()) {
    try {
      yield { ...file, batches: await readBatches(file.path, limits), place: [at + 1, files.length] };
    } catch (error) {
      if (file.folder === undefined || !(error instanceof UnknownFormatError)) reportFailure(error);
      else {
        skipped.push(file.path);
        unrelated++;
      }
    }
  }
  if (skipped.length > 0) tell(`note: skipped as hidden or not traces: ${listed(skipped.sort(), SKIPPED_SHOWN)}.`);
  if (unrelated === files.length) throw new InputError(`${names.join(", ")}: no trace file is there. ${whatIsRead()}`);
}

/** Whole runs come as soon as their file is read. The rest come last, since any file may hold more of them. */
export async function* readRuns(names: string[], limits: Limits): AsyncGenerator<FileRun> {
  const partOf = new Map<TraceRecord, { run: FileRun; source: string }>();
  for await (const { path, folder, batches } of readEach(names, limits)) {
    for (const [at, run] of runsOf(path, batches).entries()) {
      const part = { run, source: folder ?? path };
      if (batches[at].whole) yield run;
      else for (const record of run.records) partOf.set(record, part);
    }
  }
  for (const [id, records] of groupRuns([...partOf.keys()])) {
    const parts = [...new Set(records.flatMap((record) => partOf.get(record) ?? []))];
    const files = [...new Set(parts.map(({ source }) => source))];
    yield parts.length === 1 ? parts[0].run : { id, records, files, choice: files.length === 1 ? id : undefined };
  }
}

/** The run that `--run` names, or the only one, in a file or a folder. */
export async function readOneRun(name: string, wanted: string | undefined, limits: Limits): Promise<FileRun> {
  return pickRun(name, await readRunsOf(name, limits), wanted, "--run");
}

export async function readRunsOf(name: string, limits: Limits): Promise<FileRun[]> {
  const runs: FileRun[] = [];
  if (await isFolder(name)) for await (const run of readRuns([name], limits)) runs.push(run);
  else for (const run of runsOf(name, await readBatches(name, limits))) runs.push(run);
  return runs;
}

export function pickRun(name: string, runs: FileRun[], wanted: string | undefined, flag: string): FileRun {
  const found = wanted === undefined ? runs.length === 1 && runs[0] : findRun(runs, wanted);
  if (found) return found;
  if (runs.length === 0) throw new InputError(`${name} holds no run that could be read.`);
  if (runs.length === 1) throw new InputError(`${name} holds one run, which is not "${wanted}"; leave out ${flag}.`);
  const problem = wanted === undefined ? "" : `, and "${wanted}" does not pick out one of them`;
  throw new InputError(
    `${name} holds ${runs.length} runs${problem}; choose one with ${flag}, by id or by index (0 to ${runs.length - 1}).`,
  );
}

function runsOf(file: string, batches: Batch[]): FileRun[] {
  const runs = batches.map(
    ({ records }, index): FileRun => ({
      id: records.map(runKeyOf).reduce(betterRunKey).id,
      records,
      files: [file],
      choice: batches.length > 1 ? `${index}` : undefined,
    }),
  );
  const byTask = new Map<unknown, FileRun[]>();
  for (const run of runs) {
    const task = run.records.find(({ parentSpanId, attributes }) => parentSpanId === "" && ATTR.task in attributes)
      ?.attributes[ATTR.task];
    if (task === undefined) continue;
    run.trials = byTask.get(task) ?? [];
    byTask.set(task, run.trials);
    run.trials.push(run);
  }
  return runs;
}

const SHORTEST_PREFIX = 6;

function findRun(runs: FileRun[], wanted: string): FileRun | undefined {
  const exact = (/^\d+$/.test(wanted) && runs[Number(wanted)]) || runs.find(({ id }) => id === wanted);
  if (exact || wanted.length < SHORTEST_PREFIX) return exact;
  const matches = runs.filter(
    ({ id, records }) => id.startsWith(wanted) || records.some(({ traceId }) => traceId.startsWith(wanted)),
  );
  return new Set(matches.map(({ id }) => id)).size === 1 ? matches[0] : undefined;
}
