import { constants } from "node:buffer";
import { createHash } from "node:crypto";
import { marksOf } from "@headwater/analyzer";
import { readTraceFile, SharedHistory, UnknownFormatError, whatIsRead } from "@headwater/collector";
import {
  ATTR,
  betterRunKey,
  groupRuns,
  InputError,
  isErasureNotice,
  type Limits,
  listed,
  type Marker,
  markIfClaimed,
  runKeyOf,
  type TraceRecord,
  withoutCaller,
} from "@headwater/model";
import { bytesOf, STANDARD_INPUT } from "./file-bytes.ts";
import { type FoundFile, findFiles } from "./find-files.ts";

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

/** Who hears of what goes wrong with a file. Unless `failed` throws, the other files are still read. */
export interface Listener {
  tell(message: string): void;
  failed(error: unknown): void;
}

export const MARKER: Marker = (record) => marksOf(record, (text) => createHash("sha256").update(text).digest("hex"));

const SKIPPED_SHOWN = 5;

/** Sessions wait until all files are read. Past this many records, they are dropped and read again. */
const MOST_RECORDS_HELD = 50_000;

export async function readBatches(file: string, limits: Limits, { tell }: Listener): Promise<Batch[]> {
  return batchesIn(
    { name: file === STANDARD_INPUT ? "standard input" : file, bytes: await bytesOf(file) },
    limits,
    tell,
  );
}

export function batchesIn(file: { name: string; bytes: Uint8Array }, limits: Limits, tell: Listener["tell"]): Batch[] {
  // The request limit protects a server. A file here is bounded only by the longest text that Node can hold.
  const read = readTraceFile(file, { ...limits, requestBytes: constants.MAX_STRING_LENGTH });
  for (const warning of read.warnings) tell(`warning: ${warning}`);
  if (read.batches.every(({ records }) => records.length === 0))
    throw new InputError(`${file.name}: it holds no runs.`);
  return read.batches.map((batch) => ({ ...batch, records: batch.records.map(unvouched) }));
}

/** Anyone can write a file, so it cannot vouch for who annotated, scored or erased a run. */
const unvouched = (record: TraceRecord): TraceRecord =>
  withoutCaller(isErasureNotice(record) ? markIfClaimed(record) : record);

interface ReadFile extends FoundFile {
  batches: Batch[];
  /** Its 1-based place among all the files, and how many those are. */
  place: [number, number];
}

/** Reads files and folders. Sessions come last, since one may start with a copy of another. */
export async function* readEach(names: string[], limits: Limits, listener: Listener): AsyncGenerator<ReadFile> {
  const { files, skipped } = await findFiles(names);
  let unrelated = 0;
  let done = 0;
  let held = 0;
  const history = new SharedHistory();
  const sessions: { file: FoundFile; batches?: Batch[] }[] = [];
  for (const file of files) {
    try {
      const batches = await readBatches(file.path, limits, listener);
      const shared = batches.filter(({ records }) => history.note(records));
      for (const { records } of shared) held += records.length;
      if (shared.length === 0) yield { ...file, batches, place: [++done, files.length] };
      else sessions.push({ file, batches: held <= MOST_RECORDS_HELD || files.length === 1 ? batches : undefined });
    } catch (error) {
      if (file.folder === undefined || !(error instanceof UnknownFormatError)) listener.failed(error);
      else {
        skipped.push(file.path);
        unrelated++;
      }
    }
  }
  for (const { file, batches } of sessions) {
    const read = batches ?? (await readBatches(file.path, limits, { ...listener, tell() {} }).catch(listener.failed));
    const counted = read?.map((batch) => ({ ...batch, records: history.countOnce(batch.records) }));
    if (counted) yield { ...file, batches: counted, place: [++done, files.length] };
  }
  if (skipped.length > 0)
    listener.tell(`note: skipped as hidden or not traces: ${listed(skipped.sort(), SKIPPED_SHOWN)}.`);
  if (unrelated === files.length) throw new InputError(`${names.join(", ")}: no trace file is there. ${whatIsRead()}`);
}

/** Whole runs come as soon as their file is read. The rest come last, since any file may hold more of them. */
export async function* readRuns(names: string[], limits: Limits, listener: Listener): AsyncGenerator<FileRun> {
  const parts: Part[] = [];
  for await (const { path, folder, batches } of readEach(names, limits, listener)) {
    for (const run of runsOf(path, batches)) {
      if (batches[0].whole) yield run;
      else parts.push({ run, source: folder ?? path });
    }
  }
  yield* parts.length === 1 ? [parts[0].run] : joined(parts);
}

interface Part {
  run: FileRun;
  source: string;
}

function joined(all: Part[]): FileRun[] {
  const partOf = new Map<TraceRecord, Part>();
  for (const part of all) for (const record of part.run.records) partOf.set(record, part);
  return Array.from(groupRuns([...partOf.keys()], MARKER), ([id, records]) => {
    const parts = [...new Set(records.map((record) => partOf.get(record) as Part))];
    const files = [...new Set(parts.map(({ source }) => source))];
    const isAsRead = parts.length === 1 && parts[0].run.records.length === records.length;
    return isAsRead ? parts[0].run : { id, records, files, choice: files.length === 1 ? id : undefined };
  });
}

export function runsOf(file: string, batches: Batch[]): FileRun[] {
  const groups = batches[0].whole
    ? batches.map(({ records }) => [records.map(runKeyOf).reduce(betterRunKey).id, records] as const)
    : [
        ...groupRuns(
          batches.flatMap(({ records }) => records),
          MARKER,
        ),
      ];
  const runs = groups.map(
    ([id, records], index): FileRun => ({
      id,
      records,
      files: [file],
      choice: groups.length > 1 ? `${index}` : undefined,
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
