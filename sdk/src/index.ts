import type { Headwater, HeadwaterOptions } from "./api.ts";
import { Capture } from "./capture/capture.ts";
import { clock } from "./clock.ts";
import { httpDestination } from "./delivery/http.ts";
import { kafkaDestination } from "./delivery/kafka/index.ts";
import { Outbox } from "./delivery/outbox.ts";
import { giveUpStreams } from "./lazy/follower.ts";
import { Pipeline } from "./pipeline.ts";
import { currentStep, mark } from "./record.ts";
import { vocabulary } from "./vocabulary/index.ts";
import { model } from "./vocabulary/model.ts";
import { outcome } from "./vocabulary/outcome.ts";
import { resume, run } from "./vocabulary/run.ts";
import { tool } from "./vocabulary/tool.ts";

export type {
  Branch,
  Headwater,
  HeadwaterOptions,
  KafkaOptions,
  KafkaRecord,
  Lease,
  Recovery,
  Run,
  RunStatus,
  Step,
} from "./api.ts";
export type { CallOptions, ModelOptions, ToolOptions, Usage } from "./call-options.ts";
export type { Contract } from "./contract.ts";
export type { Cause, LoopOptions, Resource, RunOptions, StepOptions, ValidationOptions, Verdict } from "./options.ts";

const DEFAULT_URL = "http://127.0.0.1:4318";

/** Starts recording. Call it once, and share what it returns. */
export function headwater(options: HeadwaterOptions): Headwater {
  const url = String(options?.url || process.env.HEADWATER_URL || DEFAULT_URL).replace(/\/+$/, "");
  const apiKey = String(options?.apiKey || process.env.HEADWATER_API_KEY || "").trim();
  const destination = options?.kafka ? kafkaDestination(options.kafka) : httpDestination(url, apiKey);
  const outbox = new Outbox(destination, options?.spool || process.env.HEADWATER_SPOOL);
  const pipeline = new Pipeline(options?.service, outbox, new Capture(options ?? {}), clock(options?.clock));
  const agent = { pipeline, url, version: options?.version };
  return {
    ...vocabulary(pipeline),
    run: (options, body) => run(agent, options, body),
    resume: (options, body) => resume(agent, options, body),
    outcome: (action, options) => mark(pipeline, () => outcome(action, options)),
    tool: (name, fn, options) => tool(pipeline, name, fn, options ?? {}),
    model: (name, fn, options) => model(pipeline, name, fn, options ?? {}),
    current: () => currentStep()?.handle,
    spanProcessor: () => pipeline.lendProcessor(),
    flush: () => outbox.flush(),
    shutdown: () => {
      giveUpStreams(pipeline);
      return outbox.close();
    },
  };
}
