import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Access } from "./access.ts";

const PAUSE_MS = 2000;
const PATIENCE_MS = 5000;

/** Learns of the keys that other processes make and revoke, and the sessions that they end, until the signal. */
export async function watchKeys({ keyring, sessions }: Access, log: Logger, signal: AbortSignal): Promise<void> {
  let failing = false;
  while (await sleep(PAUSE_MS, true, { signal }).catch(() => false)) {
    // A read on a dead connection must not hold up the next.
    const overdue = sleep(PATIENCE_MS, new Error("No answer in time."), { ref: false });
    const refreshed = keyring.refresh().then(sessions.refresh);
    const err = await Promise.race([refreshed.catch((error) => error), overdue]);
    if (err && !failing && !signal.aborted)
      log.warn({ err }, "The keys cannot be read. Those known stay in force, and changes wait until they can.");
    failing = Boolean(err);
  }
}
