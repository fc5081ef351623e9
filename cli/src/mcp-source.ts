import { type Analysis, type AnalyzeOptions, answer, QUESTIONS, type Question } from "@headwater/analyzer";
import { InputError } from "@headwater/model";
import type { Source } from "@headwater/server/mcp";
import { askServer } from "./client.ts";
import { analyzeFileRun } from "./files/file-analysis.ts";
import { STANDARD_INPUT } from "./files/file-bytes.ts";
import { type RecordedRun, readRuns } from "./library/analysis.ts";
import { namesFile } from "./subject.ts";

/** A run in a file is named `PATH#INDEX`. Files are read at each question, since an agent may still be writing them. */
export function serverAndFiles(url: string, options: AnalyzeOptions): Source {
  /** Undefined for a run on the server. */
  async function inFile(run: string): Promise<Analysis | undefined> {
    const [, path = run, index] = /^(.*)#(\d+)$/s.exec(run) ?? [];
    if (!namesFile(path)) return undefined;
    const runs = await runsIn(path);
    const found = index === undefined ? runs.length === 1 && runs[0] : runs[Number(index)];
    if (!found) throw new InputError(`"${run}" does not pick out one run. find_runs_in_file lists those in ${path}.`);
    return analyzeFileRun(found, options);
  }

  async function fromFiles(name: string, input: unknown): Promise<unknown> {
    const { run, ...query } = input as { run: string; other: string };
    if (name === "diff") {
      const [first, second] = [await inFile(run), await inFile(query.other)];
      if (!first !== !second)
        throw new InputError("One run is in a file and the other on the server. Import the file.");
      return second && first?.diff(second.outline());
    }
    const analysis = name in QUESTIONS ? await inFile(run) : undefined;
    return analysis && answer(analysis, { ask: name, query } as Question);
  }

  return {
    ask: async (name, input) => ((await fromFiles(name, input)) as never) ?? askServer(url)(name, input),
    runsInFile: async (path) =>
      (await runsIn(path)).map((run, index) => ({
        ...analyzeFileRun(run, options).summary(),
        id: `${path}#${index}`,
      })),
  };
}

/** Standard input carries the protocol here. */
function runsIn(path: string): Promise<RecordedRun[]> {
  return readRuns(path === STANDARD_INPUT ? `./${path}` : path);
}
