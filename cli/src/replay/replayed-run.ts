import type { Analysis } from "@headwater/analyzer";
import { analyzeFileRun } from "../files/file-analysis.ts";
import { localRedaction } from "../judge/local-redaction.ts";
import { storedRun } from "../judge/stored-run.ts";
import { limitsOf } from "../options/common.ts";
import { type AskedRun, analyzeOptionsOf, type SubjectOptions } from "../subject.ts";

/** The run with its prompts, in this process. A file is redacted first, as a server would have done. */
export async function replayedRun(
  { inFile }: AskedRun,
  name: string,
  options: SubjectOptions & { redaction?: string },
): Promise<Analysis> {
  const { id, records } = inFile ?? (await storedRun(options.url, name, limitsOf(options)));
  const redacted = inFile ? (await localRedaction(options))(records) : records;
  return analyzeFileRun({ id, records: redacted }, await analyzeOptionsOf(options));
}
