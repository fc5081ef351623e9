import { join } from "node:path";
import type { Answer, Question } from "@headwater/analyzer";
import { checkStorable, readTraceFile } from "@headwater/collector";
import type {
  Annotation,
  ImportResult,
  Limits,
  NewAnnotation,
  Policy,
  RunFilter,
  RunPage,
  TraceRecord,
} from "@headwater/model";
import { type Search, type Store, StoreBusyError } from "@headwater/store";
import type { Logger } from "pino";
import { type AlertOptions, Alerts } from "./alerts/alerts.ts";
import { BackgroundAnalysis, CONCURRENT_BATCHES } from "./analysis/background.ts";
import { Questions } from "./analysis/questions.ts";
import { summariser } from "./analysis/summariser.ts";
import { stampOf } from "./analysis/tasks.ts";
import { WorkerPool } from "./analysis/worker-pool.ts";
import { createMetrics, type Metrics } from "./metrics.ts";
import { runSamples } from "./samples.ts";

const LIST_WAIT_MS = 3000;
const IMPORT_WAIT_MS = 15_000;

/** What Headwater does, apart from HTTP. */
export interface Service {
  version: string;
  limits: Limits;
  metrics: Metrics;
  log: Logger;
  /** Resolves once the records are durable. */
  ingest(records: TraceRecord[]): Promise<void>;
  importFile(file: { name: string; bytes: Uint8Array }): Promise<ImportResult>;
  /** Runs the example agents against the server at `url`. */
  makeSamples(url: string): Promise<string[]>;
  listRuns(filter: RunFilter): Promise<RunPage>;
  /** These two resolve once recent changes have reached the derived tables. */
  cohorts(): Promise<Store["cohorts"]>;
  search(): Promise<Search>;
  /** The answer, as JSON. */
  ask(run: string, question: Question): Promise<Uint8Array>;
  /** Resolves once the annotation is durable. */
  annotate(run: string, given: NewAnnotation): Promise<Annotation>;
  checkReady(): Promise<void>;
  /** Finishes accepted writes and recent analysis, and closes the store. */
  close(): Promise<void>;
}

export function createService(
  store: Store,
  options: { limits: Limits; policies: Policy[]; alerts: AlertOptions; distDir: string; version: string; log: Logger },
): Service {
  const { limits, policies, distDir, log } = options;
  const settings = { maxEvents: limits.events, policies };
  const metrics = createMetrics({ queuedBytes: store.queuedBytes, analysisLagMs: () => background.lagMs() });
  // Questions have threads of their own, so that nobody waits behind a backlog.
  const pool = (threads: number): WorkerPool => new WorkerPool(join(distDir, "analysis-worker.js"), threads);
  const workers = pool(CONCURRENT_BATCHES);
  const lanes = [pool(1), pool(1)];
  const questions = new Questions(store, lanes, settings, metrics);
  const alerts = new Alerts(options.alerts, store.alerts, { stamp: stampOf(settings), metrics, log });
  const background = new BackgroundAnalysis(store, summariser({ store, workers, settings, alerts, metrics, log }), log);
  const caughtUp = background
    .catchUp(stampOf(settings))
    .catch((err) => log.error({ err }, "Could not look for runs to catch up on."));
  let samples: Promise<string[]> | undefined;

  async function settled(): Promise<void> {
    await caughtUp;
    await background.settle(LIST_WAIT_MS);
  }

  async function ingest(records: TraceRecord[]): Promise<void> {
    try {
      await store.write(records);
    } catch (error) {
      metrics.records.inc({ result: "refused" }, records.length);
      if (!(error instanceof StoreBusyError)) log.error({ err: error }, "Records could not be stored.");
      throw error;
    }
    metrics.records.inc({ result: "accepted" }, records.length);
    background.changed(records.map((record) => record.traceId));
  }

  return {
    version: options.version,
    limits,
    metrics,
    log,
    ingest,

    async importFile(file) {
      const { batches, warnings } = readTraceFile(file, limits);
      const records = batches.flatMap((batch) => batch.records);
      checkStorable(records, limits);
      const unheld = await store.unheld(records);
      await ingest(unheld);
      await background.settle(IMPORT_WAIT_MS);
      // The store knows better than the file: a trace's run key may have come in another.
      const traces = await store.findTraces([...new Set(records.map((record) => record.traceId))]);
      const runOfTrace = new Map(traces.map((trace) => [trace.id, trace.runId]));
      const runIds = new Set(records.flatMap((record) => runOfTrace.get(record.traceId) ?? []));
      return { runIds: [...runIds], records: records.length, newRecords: unheld.length, warnings };
    },

    makeSamples(url) {
      // A second click joins the first.
      samples ??= runSamples(join(distDir, "examples"), url).finally(() => {
        samples = undefined;
      });
      return samples;
    },

    listRuns: (filter) => settled().then(() => store.listRuns(filter)),
    search: () => settled().then(() => store.search),
    cohorts: () => settled().then(() => store.cohorts),

    ask: (run, question) => questions.ask(run, question),
    checkReady: () => store.checkWritable(),

    async annotate(run, given) {
      const question = { ask: "draftAnnotation", given, at: `${Date.now()}000000` } as const;
      const draft: Answer<typeof question> = JSON.parse(new TextDecoder().decode(await questions.ask(run, question)));
      await ingest([draft.record]);
      return draft.annotation;
    },

    async close() {
      await settled();
      // Whatever is cut short here is caught up on at the next start.
      await Promise.all([background.stop(), alerts.stop(), ...[workers, ...lanes].map((threads) => threads.close())]);
      await store.close();
    },
  };
}
