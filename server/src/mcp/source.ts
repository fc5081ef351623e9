import type { Ask } from "@headwater/analyzer";
import type { RunSummary } from "@headwater/model";

/** Where the tools get their answers: the service itself, or a client of it that can also read files. */
export interface Source {
  ask: Ask;
  /** Each `id` is what `ask` takes to mean that run. A server never reads its own files for a caller. */
  runsInFile?(path: string): Promise<RunSummary[]>;
}
