import { join } from "node:path";
import type { RedactionOptions } from "@headwater/collector";
import type { Limits, Policy, ServerRole } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Logger } from "pino";
import type { Access } from "./access/access.ts";
import type { AlertOptions } from "./alerts/alerts.ts";
import { Analyzer } from "./analysis/analyzer.ts";
import type { Settings } from "./analysis/tasks.ts";
import { WorkerPool } from "./analysis/worker-pool.ts";
import { type Intake, intakeOf } from "./intake.ts";
import { createMetrics, type Metrics } from "./metrics.ts";
import { perProject } from "./per-project.ts";
import { directPipeline } from "./pipeline/direct.ts";
import type { KafkaOptions } from "./pipeline/kafka/options.ts";
import type { Pipeline, PipelineParts } from "./pipeline/pipeline.ts";

export interface InstanceOptions {
  roles: ServerRole[];
  access: Access;
  kafka?: KafkaOptions;
  limits: Limits;
  policies: Policy[];
  alerts: AlertOptions;
  redaction?: RedactionOptions;
  /** The built folder that holds `ui/`, `analysis-worker.js` and `examples/`. */
  distDir: string;
  version: string;
  log: Logger;
}

/** What the projects in one process share. */
export interface Instance extends InstanceOptions {
  database: Database;
  intakeOf(project: string): Intake;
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
  const { limits, policies, alerts, kafka, log } = options;
  const settings = { maxEvents: limits.events, policies };
  const workerFile = join(options.distDir, "analysis-worker.js");
  const lanes = [new WorkerPool(workerFile, 1), new WorkerPool(workerFile, 1)];
  const metrics = createMetrics({
    queuedBytes: () => pipeline.queuedBytes(),
    consumerLags: () => pipeline.consumerLags(),
    analysisLagMs: () => pipeline.analyzer?.lagMs() ?? 0,
  });
  const parts: PipelineParts = {
    ...options,
    database,
    metrics,
    intakeOf: perProject((project) => intakeOf(database.project(project), options.redaction)),
    makeAnalyzer: (handOver) => new Analyzer({ database, workerFile, settings, alerts, metrics, log, handOver }),
  };
  // Most servers have no Kafka, and need not load its client.
  const pipeline: Pipeline = kafka
    ? await (await import("./pipeline/kafka/index.ts")).kafkaPipeline(kafka, parts)
    : directPipeline(parts);
  return {
    ...options,
    database,
    intakeOf: parts.intakeOf,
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
