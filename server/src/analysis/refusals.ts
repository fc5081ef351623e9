// What has passed a cap is not tried again while that would only fail the same way.
import type { Stamp, Store, StoredRun } from "@headwater/store";
import type { Caps, OverCapError } from "../processes/capped-process.ts";
import { type Settings, stampOf } from "./tasks.ts";

/** Why a run is refused, and how the run was then. */
export interface Refusal extends Pick<StoredRun, "records" | "erasedLevels"> {
  message: string;
}

export function overCap(what: string, { cap }: OverCapError, { memoryBytes, seconds }: Caps): string {
  return cap === "seconds"
    ? `${what} takes over ${seconds} s of processor time (--max-analysis-seconds).`
    : `${what} needs over ${Math.round(memoryBytes / 2 ** 20)} MiB of memory (--max-analysis-memory-bytes).`;
}

export function refusalOf({ records, erasedLevels }: StoredRun, message: string): Refusal {
  return { records, erasedLevels, message };
}

/** More records make no run cheaper. An erasure may, and so may the loss of a trace. */
export function stillHolds(refusal: Refusal | undefined, run: StoredRun): refusal is Refusal {
  return refusal !== undefined && run.records >= refusal.records && run.erasedLevels === refusal.erasedLevels;
}

/** With other caps, a refused run is tried again, and the rest keep their summaries. */
export function refusalStamp(settings: Settings, { memoryBytes, seconds }: Caps): Stamp {
  return { ...stampOf(settings), caps: `/${memoryBytes}/${seconds}` };
}

export async function storedRefusal(store: Store, run: StoredRun, stamp: Stamp): Promise<Refusal | undefined> {
  const refusal = await store.readNote<Refusal>(run.id, "refusal", stamp);
  return stillHolds(refusal, run) ? refusal : undefined;
}
