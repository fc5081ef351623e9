import { LimitError, oneLine, type RunSummary, type Spectrum, UNANALYSED } from "@headwater/model";
import {
  type Attempt,
  derivedRows,
  type RawRecords,
  recordsByTrace,
  type Stamp,
  type Store,
  type StoredRun,
  type SummarisedRun,
} from "@headwater/store";
import type { Logger } from "pino";
import type { Alerts } from "../alerts/alerts.ts";
import type { Metrics } from "../metrics.ts";
import { OverCapError } from "../processes/capped-process.ts";
import { followIn, readRuns } from "./read-runs.ts";
import { overCap, type Refusal, refusalOf, refusalStamp, storedRefusal } from "./refusals.ts";
import { isLarge, keyOf, quietRunOf, receivedAtMs, type Settings, type Summarised, stampOf } from "./tasks.ts";
import type { Tiers, Worker, Workers } from "./workers.ts";

/** No analyzer has this version, so the run is tried again at the next start. */
const NOT_ANALYSED: Stamp = { analyzerVersion: 0, settingsDigest: "" };

type Outcome = { run: StoredRun } & (Summarised | { error: Error } | { refusal: Refusal });

export interface Summariser {
  isHeavy(run: StoredRun): boolean;
  /** Gives a summary even for a run that cannot be analysed. In the quick tier, it leaves out those that prove heavy. */
  summarise(runs: StoredRun[], tier: keyof Tiers, covers: bigint, generation: bigint): Promise<SummarisedRun[]>;
}

export function summariser(parts: {
  store: Store;
  workers: Workers;
  settings: Settings;
  alerts: Alerts;
  metrics: Metrics;
  log: Logger;
}): Summariser {
  const { store, workers, settings, alerts, metrics, log } = parts;
  const { project } = store;
  const { quick, heavy } = workers.summaries;
  const stamps = { summary: stampOf(settings), refusal: refusalStamp(settings, workers.caps) };

  /** The runs share a read. Each has a call of its own, so one that ends the process is known, and the rest go on. */
  async function analyse(runs: StoredRun[], generation: bigint, worker: Worker): Promise<Outcome[]> {
    let traces: ReturnType<typeof recordsByTrace>;
    try {
      traces = recordsByTrace(await readRuns(store, runs, settings, worker));
    } catch (error) {
      // A fault of the store is no fault of the run, so it is left to the caller, which tries again.
      if (!isOverLimit(error)) throw error;
      if (runs.length === 1) return [{ run: runs[0], error }];
      const half = Math.floor(runs.length / 2);
      const first = await analyse(runs.slice(0, half), generation, worker);
      return [...first, ...(await analyse(runs.slice(half), generation, worker))];
    }
    const outcomes = await Promise.all(
      runs.map((run) => {
        const records = run.traceIds.flatMap((id) => traces.get(id) ?? []);
        return summariseOnce(run, records, generation, worker);
      }),
    );
    if (worker.closed) throw new Error("The server is shutting down.");
    return outcomes;
  }

  async function summariseOnce(
    run: StoredRun,
    records: RawRecords,
    generation: bigint,
    worker: Worker,
    spectrum?: Spectrum,
  ): Promise<Outcome> {
    const task = { project, generation, subject: quietRunOf(run), settings, once: true, spectrum };
    const reply = await worker.call("summarise", task, records).catch((error: Error) => ({ error }));
    if ("error" in reply) return { run, ...reply };
    if ("result" in reply) return { run, ...reply.result };
    return summariseOnce(run, records, generation, worker, await store.spectrumFor(reply.lacks as Attempt));
  }

  /** The process keeps the analysis, for the run's next records and for questions about it. */
  async function follow(found: StoredRun, generation: bigint, worker: Worker): Promise<Outcome> {
    let fault: unknown;
    try {
      const { run, result } = await followIn(worker, parts, found, {
        async call(task, records) {
          const amends = task.after === undefined ? undefined : await store.amendableGeneration(found.id);
          return worker.call("summarise", { ...task, generation, amends }, records).catch((error) => {
            fault = error;
            throw error;
          });
        },
        spectrumFor: store.spectrumFor,
      });
      return { run, ...result };
    } catch (error) {
      if (worker.closed || !(error === fault || isOverLimit(error))) throw error;
      return { run: found, error: error as Error };
    }
  }

  async function tryQuickly(runs: StoredRun[], generation: bigint): Promise<Outcome[]> {
    const outcomes = await quick.inTurn(runs[0].id, (worker) => analyse(runs, generation, worker));
    for (const one of outcomes) if ("error" in one && isOverLimit(one.error)) workers.noteHeavy(project, one.run);
    return outcomes.filter((one) => !("error" in one && isOverLimit(one.error)));
  }

  async function tryInFull(run: StoredRun, generation: bigint): Promise<Outcome[]> {
    const refusal = await storedRefusal(store, run, stamps.refusal);
    if (refusal) return [{ run, refusal }];
    // Runs that are slow for their size share a key, and so leave the other process to those that are only long.
    const key = isLarge(run) ? keyOf(project, run) : "";
    const outcome = await heavy.inTurn(key, (worker) => follow(run, generation, worker));
    if (!("error" in outcome && isOverLimit(outcome.error))) return [outcome];
    const { error } = outcome;
    const reason = error instanceof OverCapError ? overCap("The run's analysis", error, workers.caps) : error.message;
    metrics.analyses.inc({ result: "failed" });
    log.error({ project, runId: run.id, reason }, "A run could not be analysed.");
    return [{ run, refusal: refusalOf(run, reason) }];
  }

  function summaryOf(outcome: Outcome, generation: bigint, settlesAt = Infinity): Omit<SummarisedRun, "covers"> {
    const { run } = outcome;
    if ("refusal" in outcome) {
      const summary = unanalysed(run, outcome.refusal.message);
      const refusal = JSON.stringify(outcome.refusal);
      const { rows } = derivedRows(project, generation, run, summary, undefined, { refusal });
      return { run, rows, stamp: stamps.refusal, reviewAt: null };
    }
    metrics.analyses.inc({ result: "error" in outcome ? "failed" : "ok" });
    if ("error" in outcome) {
      log.error({ project, runId: run.id, err: outcome.error }, "A run could not be analysed.");
      const { rows } = derivedRows(project, generation, run, unanalysed(run, outcome.error.message));
      return { run, rows, stamp: NOT_ANALYSED, reviewAt: null };
    }
    const next = Math.min(receivedAtMs(run) + outcome.changesAtSilenceMs, settlesAt);
    return { run, rows: outcome.rows, stamp: stamps.summary, reviewAt: next === Infinity ? null : next };
  }

  return {
    isHeavy: (run) => workers.isHeavy(project, run),
    async summarise(runs, tier, covers, generation) {
      const startedAt = Date.now();
      const outcomes = await (tier === "heavy" ? tryInFull(runs[0], generation) : tryQuickly(runs, generation));
      if (outcomes.length === 0) return [];
      const analysed = outcomes.map((one) => ({ run: one.run, occurrences: "rows" in one ? one.occurrences : [] }));
      const settlings = await store.eraser.unlessErased(runs, () => alerts.raise(analysed, startedAt));
      return outcomes.map((one) => ({ ...summaryOf(one, generation, settlings.get(one.run.id)), covers }));
    },
  };
}

function isOverLimit(error: unknown): error is Error {
  return error instanceof OverCapError || error instanceof LimitError;
}

function unanalysed(run: StoredRun, reason: string): RunSummary {
  return {
    id: run.id,
    name: oneLine(run.id, 80),
    status: "unknown",
    traceIds: run.traceIds,
    start: null,
    end: null,
    headline: `${UNANALYSED}, though its records are stored: ${oneLine(reason, 200)}`,
    hasLowScore: false,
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
