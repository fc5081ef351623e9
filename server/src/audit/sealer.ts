import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "@headwater/store";
import type { Logger } from "pino";
import type { Metrics } from "../metrics.ts";
import { persistently } from "../persistently.ts";
import { LogStuckError, type SealLog } from "./seal-log.ts";
import { sealTraces } from "./seal-traces.ts";

const PAUSE_MS = 2000;
const SECOND = 1_000_000_000n;
/**
 * Other processes stamp a record a little before it can be read. The first pass allows for the usual delay, and the
 * second for a slow insert or a clock that is behind.
 */
const DELAYS_IF_SHARED = [2n * SECOND, 300n * SECOND];

interface SealerParts {
  database: Database;
  sealLogOf(project: string): SealLog;
  /** Other processes write records too. */
  shared: boolean;
  metrics: Metrics;
  log: Logger;
}

/** Seals the traces that change, in every project, until the signal comes. It starts where the last sealer left off. */
export async function sealContinually(parts: SealerParts, signal: AbortSignal): Promise<void> {
  const { database, shared, log } = parts;
  const delays = shared ? DELAYS_IF_SHARED : [0n];
  const start = await persistently("Sealing", () => database.arrivals.sealedThrough(), { log, signal });
  const cursors = delays.map(() => start);
  // Progress is then no longer noted, so what a stuck project has missed is sealed after the next start.
  let stuck = false;

  async function pass(at: number): Promise<void> {
    const to = database.writtenThrough() - delays[at];
    while (cursors[at] < to && !signal.aborted) {
      const { traces, through } = await database.arrivals.between(cursors[at], to);
      for (const project of new Set(traces.map((trace) => trace.project))) {
        const traceIds = traces.filter((trace) => trace.project === project).map((trace) => trace.traceId);
        if (!(await seal(parts, project, traceIds))) stuck = true;
      }
      cursors[at] = through;
      if (traces.length > 0 && at === delays.length - 1 && !stuck) await database.arrivals.markSealedThrough(through);
    }
  }

  while (!signal.aborted) {
    for (const at of delays.keys()) await persistently("Sealing", () => pass(at), { log, signal });
    await sleep(PAUSE_MS, undefined, { signal });
  }
}

/** False if the project's log cannot be added to. That must not hold up the other projects. */
async function seal(
  { database, sealLogOf, metrics, log }: SealerParts,
  project: string,
  traceIds: string[],
): Promise<boolean> {
  try {
    for (const { traceId, spanId } of await sealTraces(database.project(project), sealLogOf(project), traceIds)) {
      metrics.sealing.inc({ result: "refused-record" });
      log.error({ project, traceId, spanId }, "A record lacks the ingest path's MAC, and was not sealed.");
    }
    metrics.sealing.inc({ result: "sealed-trace" }, traceIds.length);
    return true;
  } catch (error) {
    if (!(error instanceof LogStuckError)) throw error;
    metrics.sealing.inc({ result: "stuck" });
    log.error({ project }, error.message);
    return false;
  }
}
