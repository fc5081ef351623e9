import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "@headwater/model";
import type { Logger } from "pino";

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

/** Waits out an outage. It throws only if the signal stops it, or for an `InputError`, which waiting would not mend. */
export async function persistently<Result>(
  what: string,
  act: () => Promise<Result>,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<Result> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await act();
    } catch (err) {
      if (signal.aborted || err instanceof InputError) throw err;
      log.error({ err }, `${what} failed, and will be tried again.`);
    }
    await sleep(pause, undefined, { signal });
  }
}
