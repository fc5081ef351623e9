import { totalmem } from "node:os";
import type { StoredRun } from "@headwater/store";
import { LRUCache } from "lru-cache";
import type { CappedProcess, Caps } from "../processes/capped-process.ts";
import { Pool } from "../processes/pool.ts";
import { isLarge, keyOf } from "./tasks.ts";
import type * as worker from "./worker.ts";

export type Worker = CappedProcess<typeof worker>;

/** Work is first tried in a quick process. If it passes the small caps there, it moves to a heavy one. */
export type Tiers = Record<"quick" | "heavy", Pool<typeof worker>>;

export const QUICK_PROCESSES = 2;
const QUICK_SECONDS = 2;
/** How long a heavy run waits for the process that has its analysis, before it starts anew in another. */
const PATIENCE_MS = 1000;
const MIB = 2 ** 20;
const MINUTE_MS = 60_000;
const SERVERS_OWN_BYTES = 512 * MIB;

/** The four heavy processes take a share each, and the four quick ones the fifth. */
function defaultMemoryBytes(): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(256, Math.floor((memory - SERVERS_OWN_BYTES) / 5 / MIB)) * MIB;
}

/** The processes that analyse, for all projects. Questions have their own, so that nobody waits behind a backlog. */
export class Workers {
  readonly caps: Caps;
  readonly summaries: Tiers;
  readonly questions: Tiers;
  readonly #heavyRuns = new LRUCache<string, true>({ max: 10_000 });

  constructor(module: string, { memoryBytes = defaultMemoryBytes(), seconds = 300 }: Partial<Caps> = {}) {
    const caps = { memoryBytes, seconds };
    const small = {
      memoryBytes: Math.min(memoryBytes, Math.max(memoryBytes / 4, 192 * MIB), 512 * MIB),
      seconds: Math.min(seconds, QUICK_SECONDS),
    };
    this.caps = caps;
    this.summaries = {
      quick: new Pool(QUICK_PROCESSES, { module, caps: small, idleMs: MINUTE_MS }),
      heavy: new Pool(2, { module, caps, idleMs: 5 * MINUTE_MS, givesWay: true }, PATIENCE_MS),
    };
    this.questions = {
      quick: new Pool(QUICK_PROCESSES, { module, caps: small, idleMs: 5 * MINUTE_MS }),
      heavy: new Pool(2, { module, caps, idleMs: 5 * MINUTE_MS }, PATIENCE_MS),
    };
  }

  isHeavy(project: string, run: StoredRun): boolean {
    return isLarge(run) || this.#heavyRuns.get(keyOf(project, run)) === true;
  }

  noteHeavy(project: string, run: StoredRun): void {
    this.#heavyRuns.set(keyOf(project, run), true);
  }
}

export async function closeTiers({ quick, heavy }: Tiers): Promise<void> {
  await Promise.all([quick.close(), heavy.close()]);
}
