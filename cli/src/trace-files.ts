import { constants } from "node:buffer";
import { readFile } from "node:fs/promises";
import { readTraceFile } from "@headwater/collector";
import { betterRunKey, groupRuns, InputError, type Limits, runKeyOf, type TraceRecord } from "@headwater/model";
import { reportFailure } from "./failure.ts";
import { tell } from "./terminal/output.ts";

type Batch = ReturnType<typeof readTraceFile>["batches"][number];

/** The records of one run, and where they were read. */
export interface FileRun {
  id: string;
  records: TraceRecord[];
  files: string[];
  /** Its place in its file, if that holds others too. */
  index?: number;
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder; name the files in it",
  EACCES: "permission to read it is denied",
};

export async function readBatches(file: string, limits: Limits): Promise<Batch[]> {
  const bytes = await readFile(file).catch(({ code = "", message }: NodeJS.ErrnoException) => {
    throw new InputError(`${file}: ${READ_FAILURES[code] ?? message}.`);
  });
  // The request limit protects a server. A file here is bounded only by the longest text that Node can hold.
  const read = readTraceFile({ name: file, bytes }, { ...limits, requestBytes: constants.MAX_STRING_LENGTH });
  for (const warning of read.warnings) tell(`warning: ${warning}`);
  if (read.batches.every(({ records }) => records.length === 0)) throw new InputError(`${file}: it holds no runs.`);
  return read.batches;
}

/** A file that cannot be read is reported, and does not stop the rest. */
export async function* readEach(files: string[], limits: Limits): AsyncGenerator<{ file: string; batches: Batch[] }> {
  for (const file of new Set(files)) {
    const batches = await readBatches(file, limits).catch(reportFailure);
    if (batches) yield { file, batches };
  }
}

/** Whole runs come as soon as their file is read. The rest come last, since any file may hold more of them. */
export async function* readRuns(files: string[], limits: Limits): AsyncGenerator<FileRun> {
  const partOf = new Map<TraceRecord, FileRun>();
  for await (const { file, batches } of readEach(files, limits)) {
    for (const [at, run] of runsOf(file, batches).entries()) {
      if (batches[at].whole) yield run;
      else for (const record of run.records) partOf.set(record, run);
    }
  }
  for (const [id, records] of groupRuns([...partOf.keys()])) {
    const parts = [...new Set(records.map((record) => partOf.get(record) as FileRun))];
    yield parts.length === 1 ? parts[0] : { id, records, files: [...new Set(parts.flatMap((part) => part.files))] };
  }
}

/** The run that `--run` names, or the only one. */
export async function readOneRun(file: string, wanted: string | undefined, limits: Limits): Promise<FileRun> {
  const runs = runsOf(file, await readBatches(file, limits));
  const found = wanted === undefined ? runs.length === 1 && runs[0] : findRun(runs, wanted);
  if (found) return found;
  if (runs.length === 1) throw new InputError(`${file} holds one run, which is not "${wanted}"; leave out --run.`);
  const problem = wanted === undefined ? "" : `, and "${wanted}" does not pick out one of them`;
  throw new InputError(
    `${file} holds ${runs.length} runs${problem}; choose one with --run, by id or by index (0 to ${runs.length - 1}).`,
  );
}

function runsOf(file: string, batches: Batch[]): FileRun[] {
  return batches.map(({ records }, index) => ({
    id: records.map(runKeyOf).reduce(betterRunKey).id,
    records,
    files: [file],
    index: batches.length > 1 ? index : undefined,
  }));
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
