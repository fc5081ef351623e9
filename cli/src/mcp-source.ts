import type { Analysis, AnalyzeOptions } from "@headwater/analyzer";
import { InputError } from "@headwater/model";
import type { Source } from "@headwater/server/mcp";
import { analyzeFileRun } from "./files/file-analysis.ts";
import { readRuns } from "./library/analysis.ts";
import { createClient } from "./library/client.ts";
import { namesFile } from "./subject.ts";

/** A run in a file is named `PATH#INDEX`. Files are read at each question, since an agent may still be writing them. */
export function serverAndFiles(url: string, options: AnalyzeOptions): Source {
  const client = createClient({ url });

  /** Undefined for a run on the server. */
  async function inFile(run: string): Promise<Analysis | undefined> {
    const [, path = run, index] = /^(.*)#(\d+)$/s.exec(run) ?? [];
    if (!namesFile(path)) return undefined;
    const runs = await readRuns(path);
    const found = index === undefined ? runs.length === 1 && runs[0] : runs[Number(index)];
    if (!found) throw new InputError(`"${run}" does not pick out one run. find_runs_in_file lists those in ${path}.`);
    return analyzeFileRun(found, options);
  }

  return {
    ...client,
    runsInFile: async (path) =>
      (await readRuns(path)).map((run, index) => ({
        ...analyzeFileRun(run, options).summary(),
        id: `${path}#${index}`,
      })),
    report: async (run) => (await inFile(run))?.report() ?? client.report(run),
    why: async (run, event) => (await inFile(run))?.why(event) ?? client.why(run, event),
    slice: async (run, query) => (await inFile(run))?.slice(query) ?? client.slice(run, query),
    event: async (run, event) => (await inFile(run))?.event(event) ?? client.event(run, event),
    async diff(a, b) {
      const [first, second] = [await inFile(a), await inFile(b)];
      if (first && second) return first.diff(second.outline());
      if (first || second) throw new InputError("One run is in a file and the other on the server. Import the file.");
      return client.diff(a, b);
    },
  };
}
