import { LimitError, oneLine, type RunSummary } from "@headwater/model";
import {
  derivedRows,
  type RawRecords,
  type Stamp,
  type Store,
  type StoredRun,
  type SummarisedRun,
} from "@headwater/store";
import type { Logger } from "pino";
import type { Alerts } from "../alerts/alerts.ts";
import type { Metrics } from "../metrics.ts";
import type { Lane } from "./lane.ts";
import { readRuns } from "./read-runs.ts";
import { isLarge, type Outcome, receivedAtMs, type Settings, stampOf, subjectOf } from "./tasks.ts";
import type { WorkerPool } from "./worker-pool.ts";

/** No analyzer has this version, so the run is tried again at the next start. */
const NOT_ANALYSED: Stamp = { analyzerVersion: 0, settingsDigest: "" };

/** Gives a summary for every run, even for one that cannot be analysed. */
export type Summariser = (runs: StoredRun[], covers: bigint, generation: bigint) => Promise<SummarisedRun[]>;

export function summariser(parts: {
  store: Store;
  workers: WorkerPool;
  /** Large runs of all projects take turns here, which bounds their memory and keeps them out of small runs' way. */
  largeRuns: Lane;
  settings: Settings;
  alerts: Alerts;
  metrics: Metrics;
  log: Logger;
}): Summariser {
  const { store, largeRuns, settings, alerts, metrics, log } = parts;
  const { project } = store;
  const stamp = stampOf(settings);

  async function analyse(runs: StoredRun[], generation: bigint, workers: WorkerPool): Promise<Outcome[]> {
    if (workers.closed) throw new Error("The server is shutting down.");
    let records: RawRecords | undefined;
    try {
      records = await readRuns(store, runs, settings);
      return await workers.summarise({ project, generation, subjects: runs.map(subjectOf), records, settings });
    } catch (error) {
      // A fault of the store is no fault of the run, so it is left to the caller, which tries again.
      if (workers.closed || !(records || error instanceof LimitError)) throw error;
      if (runs.length === 1) return [{ error: error instanceof LimitError ? error.message : String(error) }];
      records = undefined;
      // One of them is too large, or brought the thread down. Find it, and let the rest through.
      const outcomes: Outcome[] = [];
      for (const run of runs) outcomes.push(...(await analyse([run], generation, workers)));
      return outcomes;
    }
  }

  return async (runs, covers, generation) => {
    const startedAt = Date.now();
    const outcomes = await (runs.some(isLarge)
      ? largeRuns.inTurn((worker) => analyse(runs, generation, worker))
      : analyse(runs, generation, parts.workers));
    const analysed = outcomes.map((outcome, index) => ({
      run: runs[index],
      occurrences: "error" in outcome ? [] : outcome.occurrences,
    }));
    const settlings = await store.eraser.unlessErased(runs, () => alerts.raise(analysed, startedAt));
    return outcomes.map((outcome, index) => {
      const run = runs[index];
      metrics.analyses.inc({ result: "error" in outcome ? "failed" : "ok" });
      if ("error" in outcome) {
        log.error({ project, runId: run.id, reason: outcome.error }, "A run could not be analysed.");
        const rows = derivedRows(project, generation, run, unanalysed(run, outcome.error));
        return { run, covers, rows, stamp: NOT_ANALYSED, reviewAt: null };
      }
      const { rows, changesAtSilenceMs } = outcome;
      const next = Math.min(receivedAtMs(run) + (changesAtSilenceMs ?? Infinity), settlings.get(run.id) ?? Infinity);
      return { run, covers, rows, stamp, reviewAt: next === Infinity ? null : next };
    });
  };
}

function unanalysed(run: StoredRun, reason: string): RunSummary {
  return {
    id: run.id,
    name: oneLine(run.id, 80),
    status: "unknown",
    traceIds: run.traceIds,
    start: null,
    end: null,
    headline: `This run could not be analysed, though its records are stored: ${oneLine(reason, 200)}`,
    counts: {
      events: 0,
      steps: 0,
      rounds: 0,
      modelCalls: 0,
      toolCalls: 0,
      effects: 0,
      errors: 0,
      findings: 0,
      gaps: 0,
    },
    usage: { inputTokens: null, outputTokens: null, cacheReadTokens: null, cacheWriteTokens: null, costUsd: null },
  };
}
