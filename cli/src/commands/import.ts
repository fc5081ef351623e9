import { encodeOtlpJson } from "@headwater/collector";
import { ImportResult, InputError, LimitError, plural, RunVotes, type TraceRecord } from "@headwater/model";
import type { Command } from "commander";
import { callApi, NoServerError } from "../client.ts";
import { reportFailure } from "../failure.ts";
import { MARKER, readEach } from "../files/read-runs.ts";
import { TERMINAL } from "../files/trace-files.ts";
import { type LimitOptions, limitsOf, type ServerFlags, serverCommand, withLimits } from "../options/common.ts";
import { importStory } from "../stories/import.ts";
import { show } from "../subject.ts";
import { clearStatus, tell } from "../terminal/output.ts";
import { startProgress } from "../terminal/progress.ts";

type ImportOptions = LimitOptions & ServerFlags;

/** Small enough for progress to move, and for the server to keep answering others. */
const CHUNK_LENGTH = 2 ** 21;

export function importCommand(): Command {
  return withLimits(serverCommand("import"), ["valueBytes", "valueDepth"])
    .description("send trace files to the server")
    .argument("<file...>", "trace files, folders of them, or - for standard input")
    .action(async (files: string[], options: ImportOptions) => {
      const result = await importFiles(files, options);
      clearStatus();
      if (result.records > 0) await show(result, () => importStory(result, options.url), options);
    });
}

async function importFiles(files: string[], options: ImportOptions): Promise<ImportResult> {
  const progress = startProgress();
  const total = { records: 0, newRecords: 0, warnings: [] as string[] };
  // The server names the runs of each chunk alone, but a trace's run key may come in another chunk.
  const votes = new RunVotes(MARKER);
  for await (const { path: file, batches, place } of readEach(files, limitsOf(options), TERMINAL)) {
    const records = batches.flatMap((batch) => batch.records);
    const which = place[1] > 1 ? ` (file ${place.join(" of ")})` : "";
    let sent = 0;
    for (const chunk of chunksOf(records)) {
      progress(
        `Importing ${file}${which}: ${Math.floor((100 * sent) / records.length)}% of ${plural(records.length, "record")}`,
      );
      for await (const [stored, result] of send(chunk, file, options.url)) {
        total.records += result.records;
        total.newRecords += result.newRecords;
        total.warnings.push(...result.warnings);
        for (const warning of result.warnings) tell(`warning: ${warning}`);
        for (const record of stored) votes.add(record);
      }
      sent += chunk.length;
    }
  }
  return { runIds: [...new Set(votes.runIdsByTrace().values())], ...total };
}

function* chunksOf(records: TraceRecord[]): Generator<TraceRecord[]> {
  let start = 0;
  let length = 0;
  for (const [at, record] of records.entries()) {
    length += JSON.stringify(record).length;
    if (length < CHUNK_LENGTH && at < records.length - 1) continue;
    yield records.slice(start, at + 1);
    start = at + 1;
    length = 0;
  }
}

/** Halves what is over the server's limit. What it still refuses is reported, and does not stop the rest. */
async function* send(records: TraceRecord[], file: string, url: string): AsyncGenerator<[TraceRecord[], ImportResult]> {
  try {
    const body = encodeOtlpJson(records);
    yield [records, await callApi(url, { path: "import", query: { name: file }, body, reply: ImportResult })];
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof NoServerError) throw error;
    if (error instanceof LimitError && records.length > 1) {
      const half = records.length >> 1;
      yield* send(records.slice(0, half), file, url);
      yield* send(records.slice(half), file, url);
    } else {
      const what =
        records.length === 1
          ? `${records[0].signal} ${records[0].spanId || records[0].name}`
          : plural(records.length, "record");
      reportFailure(new InputError(`${file}: the server refused ${what}. ${error.message}`));
    }
  }
}
