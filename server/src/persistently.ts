import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "@headwater/model";
import type { Logger } from "pino";

const SHORTEST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

/** Waits out an outage. It throws only if the signal stops it, or for an `InputError`, which waiting would not mend. */
export async function persistently<Result>(
  what: string,
  act: () => Promise<Result>,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<Result> {
  let failedAt: number | undefined;
  for (let loggedAt = Number.NEGATIVE_INFINITY; ; ) {
    try {
      return await act();
    } catch (err) {
      if (signal.aborted || err instanceof InputError) throw err;
      if (performance.now() - loggedAt >= LONGEST_PAUSE_MS) {
        loggedAt = performance.now();
        log.error({ err }, `${what} failed, and will be tried again.`);
      }
    }
    failedAt ??= performance.now();
    // So a pause adds at most a twentieth to an outage.
    const pause = Math.max(SHORTEST_PAUSE_MS, (performance.now() - failedAt) / 20);
    await sleep(Math.min(pause, LONGEST_PAUSE_MS), undefined, { signal });
  }
}
