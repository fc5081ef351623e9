import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Admission, type RedactionOptions } from "@headwater/collector";
import type { Limits, Policy, ServerRole } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Logger } from "pino";
import type { Access } from "./access/access.ts";
import type { AlertOptions } from "./alerts/alerts.ts";
import { Analyzer } from "./analysis/analyzer.ts";
import { Questions } from "./analysis/questions.ts";
import type { Settings } from "./analysis/tasks.ts";
import { closeTiers, Workers } from "./analysis/workers.ts";
import { ChainCheck } from "./audit/chain-check.ts";
import { SealLog } from "./audit/seal-log.ts";
import { sealContinually } from "./audit/sealer.ts";
import { type StampedLog, type StampingOptions, stamping } from "./audit/stamper.ts";
import { Experimenter, type ReplayOptions } from "./experiment/experimenter.ts";
import { type Intake, intakeOf } from "./intake.ts";
import type { JudgeOptions } from "./judge/reviewer.ts";
import { type ServerJudge, serverJudge } from "./judge/server-judge.ts";
import { createMetrics, type Metrics } from "./metrics.ts";
import { perProject } from "./per-project.ts";
import { directPipeline } from "./pipeline/direct.ts";
import type { KafkaOptions } from "./pipeline/kafka/options.ts";
import type { Pipeline, PipelineParts } from "./pipeline/pipeline.ts";
import type { ErasingParts } from "./privacy/carry-out.ts";
import { inRounds } from "./privacy/duties.ts";
import { logKeyChanges } from "./privacy/key-changes.ts";
import { applyRetention } from "./privacy/retention.ts";
import type { Caps } from "./processes/capped-process.ts";

const READY_MS = 5000;
const KEY_LOG_WAIT_MS = 2000;

export interface InstanceSettings {
  kafka?: KafkaOptions;
  limits: Limits;
  analysisCaps?: Partial<Caps>;
  listWaitMs: number;
  judge?: JudgeOptions;
  replay?: ReplayOptions;
  /** The address at which users reach it, as in the links that alerts carry. By default, the one that it listens on. */
  publicUrl?: string;
  redaction?: RedactionOptions;
  /** What signing keys are derived from, the newest first. The store's secret serves after them. */
  signingSecrets?: string[];
  stamping?: StampingOptions;
  /** The built folder that holds `ui/`, `analysis-worker.js` and `examples/`. */
  distDir: string;
  version: string;
}

interface InstanceOptions extends InstanceSettings {
  roles: ServerRole[];
  access: Access;
  storeIsRemote: boolean;
  policies: Policy[];
  alerts: AlertOptions;
  log: Logger;
}

/** What the projects in one process share. */
export interface Instance extends InstanceOptions {
  database: Database;
  intakeOf(project: string): Intake;
  questionsOf(project: string): Questions;
  serverJudge?: ServerJudge;
  experimenter?: Experimenter;
  sealLogOf(project: string): SealLog;
  chainOf(project: string): ChainCheck;
  erasingIn(project: string): ErasingParts;
  pipeline: Pipeline;
  settings: Settings;
  metrics: Metrics;
  workers: Workers;
  admission: Admission;
  checkReady(): Promise<void>;
  /** Finishes accepted writes and recent analysis, and closes the database. */
  close(): Promise<void>;
}

export async function startInstance(database: Database, options: InstanceOptions): Promise<Instance> {
  const { limits, policies, alerts, kafka, log } = options;
  const settings = { maxEvents: limits.events, policies };
  const workers = new Workers(join(options.distDir, "analysis-worker.js"), options.analysisCaps);
  const refused = (reason: string): void => metrics.overloads.inc({ reason });
  const admission = new Admission(limits, refused);
  const metrics = createMetrics({
    queuedBytes: () => pipeline.queuedBytes(),
    requestBytes: () => admission.bytes,
    consumerLags: () => pipeline.consumerLags(),
    analysisLagMs: () => pipeline.analyzer?.lagMs() ?? 0,
  });
  const sealLogOf = perProject((project) => new SealLog(database.project(project), options.signingSecrets ?? []));
  const chainOf = perProject((project) => new ChainCheck(database.project(project), sealLogOf(project)));
  const logOf = (project: string): StampedLog => ({
    store: database.project(project),
    sealLog: sealLogOf(project),
    chain: chainOf(project),
  });
  const erasingIn = (project: string): ErasingParts => {
    const intake = parts.intakeOf(project);
    return { intake, sealLog: sealLogOf(project), announce: (traceIds) => pipeline.announce(intake.store, traceIds) };
  };
  const logKeys = (project: string): Promise<void> => logKeyChanges(database, sealLogOf(project), project);
  // The change is made by now, so a log that is stuck or slow must not fail it. The leader tries again.
  options.access.keyring.onChange = (project) =>
    Promise.race([
      logKeys(project).catch((err) => log.error({ err, project }, "A change to a key is not in the access log yet.")),
      sleep(KEY_LOG_WAIT_MS, undefined, { ref: false }),
    ]);
  const withKeys = async (): Promise<string[]> => [...new Set((await database.keys.all()).map((key) => key.project))];
  const retain = (project: string, signal: AbortSignal): Promise<void> => applyRetention(erasingIn(project), signal);
  const questionsOf = perProject((project) => new Questions(database.project(project), workers, settings, metrics));
  const forModels = {
    ...{ database, questionsOf, metrics, log },
    intakeOf: (project: string) => parts.intakeOf(project),
    async announce(project: string, traceId: string) {
      await pipeline.announce(database.project(project), [traceId]);
      await pipeline.analyzer?.settle(options.listWaitMs, [project]);
    },
  };
  const judge = options.judge && serverJudge(options.judge, forModels);
  const experimenter = options.replay && new Experimenter(options.replay, forModels);
  const leadersDuties = [
    ...(judge ? [judge.duty] : []),
    ...(options.stamping ? [stamping(options.stamping, { projects: database.projects, logOf, metrics, log })] : []),
    inRounds({ what: "Logging changes to keys", everyMs: 60_000, projects: withKeys, act: logKeys }, log),
    inRounds({ what: "Retention", everyMs: 3_600_000, projects: database.projects, act: retain }, log),
    (signal: AbortSignal) =>
      sealContinually({ database, sealLogOf, shared: kafka !== undefined, metrics, log }, signal),
  ];
  const parts: PipelineParts = {
    ...options,
    database,
    metrics,
    intakeOf: perProject((project) => intakeOf(database.project(project), options.redaction)),
    makeAnalyzer: (handOver) =>
      new Analyzer({ database, workers, settings, alerts, metrics, log, handOver, leadersDuties }),
  };
  // Most servers have no Kafka, and need not load its client.
  const pipeline: Pipeline = kafka
    ? await (await import("./pipeline/kafka/index.ts")).kafkaPipeline(kafka, parts)
    : directPipeline(parts);
  return {
    ...options,
    database,
    intakeOf: parts.intakeOf,
    questionsOf,
    serverJudge: judge,
    experimenter,
    sealLogOf,
    chainOf,
    erasingIn,
    pipeline,
    settings,
    metrics,
    workers,
    admission,
    checkReady: promptly(pipeline.checkReady),
    async close() {
      await experimenter?.close();
      await Promise.all([pipeline.close(), closeTiers(workers.questions)]);
      await database.close();
    },
  };
}

/** A store that hangs gets one check at a time, however many probes come, and each probe gets its answer. */
function promptly(check: () => Promise<void>): () => Promise<void> {
  let checking: Promise<void> | undefined;
  return () =>
    new Promise((resolve, reject) => {
      checking ??= check().finally(() => {
        checking = undefined;
      });
      const timer = setTimeout(() => reject(new Error(`No answer came within ${READY_MS / 1000} s.`)), READY_MS);
      checking.then(resolve, reject).finally(() => clearTimeout(timer));
    });
}
