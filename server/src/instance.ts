import { join } from "node:path";
import type { Limits, Policy } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Logger } from "pino";
import type { AlertOptions } from "./alerts/alerts.ts";
import { Analyzer } from "./analysis/analyzer.ts";
import type { Settings } from "./analysis/tasks.ts";
import { WorkerPool } from "./analysis/worker-pool.ts";
import { createMetrics, type Metrics } from "./metrics.ts";
import { directPipeline } from "./pipeline/direct.ts";
import type { Pipeline } from "./pipeline/pipeline.ts";
import type { Role } from "./roles.ts";

export interface InstanceOptions {
  roles: Role[];
  limits: Limits;
  policies: Policy[];
  alerts: AlertOptions;
  /** The built folder that holds `ui/`, `analysis-worker.js` and `examples/`. */
  distDir: string;
  version: string;
  log: Logger;
}

/** What the projects in one process share. */
export interface Instance extends InstanceOptions {
  database: Database;
  pipeline: Pipeline;
  settings: Settings;
  metrics: Metrics;
  /** Questions have threads of their own, so that nobody waits behind a backlog. */
  lanes: WorkerPool[];
  checkReady(): Promise<void>;
  /** Finishes accepted writes and recent analysis, and closes the database. */
  close(): Promise<void>;
}

export async function startInstance(database: Database, options: InstanceOptions): Promise<Instance> {
  const { limits, policies, alerts, log } = options;
  const settings = { maxEvents: limits.events, policies };
  const workerFile = join(options.distDir, "analysis-worker.js");
  const lanes = [new WorkerPool(workerFile, 1), new WorkerPool(workerFile, 1)];
  const metrics = createMetrics({
    queuedBytes: database.queuedBytes,
    analysisLagMs: () => pipeline.analyzer?.lagMs() ?? 0,
  });
  const pipeline = directPipeline(database, new Analyzer({ database, workerFile, settings, alerts, metrics, log }));
  return {
    ...options,
    database,
    pipeline,
    settings,
    metrics,
    lanes,
    checkReady: pipeline.checkReady,
    async close() {
      await Promise.all([pipeline.close(), ...lanes.map((lane) => lane.close())]);
      await database.close();
    },
  };
}
