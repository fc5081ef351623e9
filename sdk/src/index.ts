import type { Headwater, HeadwaterOptions } from "./api.ts";
import { Outbox } from "./delivery/outbox.ts";
import { Pipeline } from "./pipeline.ts";
import { currentStep } from "./record.ts";
import { vocabulary } from "./vocabulary/index.ts";
import { model } from "./vocabulary/model.ts";
import { run } from "./vocabulary/run.ts";
import { tool } from "./vocabulary/tool.ts";

export type {
  CallOptions,
  Cause,
  Headwater,
  HeadwaterOptions,
  LoopOptions,
  ModelOptions,
  Run,
  RunOptions,
  RunStatus,
  Step,
  StepOptions,
  ToolOptions,
  Usage,
  ValidationOptions,
  Verdict,
} from "./api.ts";

const DEFAULT_URL = "http://127.0.0.1:4318";

/** Starts recording. Call it once, and share what it returns. */
export function headwater(options: HeadwaterOptions): Headwater {
  const url = String(options?.url || process.env.HEADWATER_URL || DEFAULT_URL).replace(/\/+$/, "");
  const outbox = new Outbox(`${url}/v1/traces`);
  const pipeline = new Pipeline(options?.service, outbox);
  return {
    ...vocabulary(pipeline),
    run: (options, body) => run(pipeline, url, options, body),
    tool: (name, fn, options) => tool(pipeline, name, fn, options ?? {}),
    model: (name, fn, options) => model(pipeline, name, fn, options ?? {}),
    current: () => currentStep()?.handle,
    spanProcessor: () => pipeline.lendProcessor(),
    flush: () => outbox.flush(),
    shutdown: () => outbox.close(),
  };
}
