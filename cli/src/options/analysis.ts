// The caps on the server's analysis processes.
import type { ServerOptions } from "@headwater/server";
import type { Command } from "commander";
import { setting, wholeNumber, withGroup } from "./common.ts";

/** With less, Node and the analyzer would leave no room for a run. */
const LEAST_MEMORY_BYTES = 160 * 2 ** 20;

export interface AnalysisFlags {
  maxAnalysisMemoryBytes?: number;
  maxAnalysisSeconds: number;
  maxListWaitSeconds: number;
}

export function withAnalysisCaps(command: Command): Command {
  return withGroup(command, "Limits:", [
    setting(
      "--max-analysis-memory-bytes <n>",
      "one analysis process (default: a fifth of the memory beyond 512 MiB, and at least 256 MiB)",
      wholeNumber(LEAST_MEMORY_BYTES),
      undefined,
    ),
    setting("--max-analysis-seconds <n>", "processor time for one analysis", wholeNumber(1), 300),
    setting("--max-list-wait-seconds <n>", "how long a list waits for new records to be analysed", wholeNumber(0), 3),
  ]);
}

export function analysisCapsOf(flags: AnalysisFlags): ServerOptions["analysisCaps"] {
  return { memoryBytes: flags.maxAnalysisMemoryBytes, seconds: flags.maxAnalysisSeconds };
}
