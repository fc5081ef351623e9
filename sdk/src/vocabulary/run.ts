import { randomUUID } from "node:crypto";
import { context, isSpanContextValid, trace } from "@opentelemetry/api";
import type { Run, RunOptions, RunStatus, Step } from "../api.ts";
import { linksTo, originOf, remember } from "../causes.ts";
import { guard } from "../guard.ts";
import type { OpenStep, StepSpec } from "../open-step.ts";
import type { Pipeline } from "../pipeline.ts";
import { Recent } from "../recent.ts";
import { currentStep, record } from "../record.ts";
import { named, vocabulary } from "./index.ts";

const HEARTBEAT_MS = 30_000;

/** One trace belongs to one run. These are the run ids of the application's traces that have one. */
const traceOwners = new Recent<string>(10_000);

export function run<T>(pipeline: Pipeline, url: string, options: string | RunOptions, body: (run: Run) => T): T {
  const id = guard("a run's id", () => `${named(options).id ?? ""}`.toWellFormed()) || randomUUID();
  let status: RunStatus | undefined;

  const end = (step: OpenStep, fallback: RunStatus): void =>
    step.set({ details: { run: { status: status ?? fallback } } });
  const describe = (): StepSpec => {
    const { name, dependsOn } = named(options);
    const outer = trace.getSpanContext(context.active());
    const root = outer !== undefined && isSpanContextValid(outer) && !claimTrace(outer.traceId, id);
    return {
      kind: "run",
      name,
      runId: id,
      root,
      links: [...(root ? [{ context: outer }] : []), ...linksTo(dependsOn)],
      announce: true,
      heartbeatMs: HEARTBEAT_MS,
      onResult: (step) => {
        if (status === "failed") step.fail("run_failed", "The agent marked the run as failed.");
        end(step, "completed");
      },
      onError: (step, error) => end(step, Object(error).name === "AbortError" ? "cancelled" : "failed"),
    };
  };

  const handle = (step: Step): Run => {
    const inside = context.active();
    // A callback from a queue or an emitter may have lost the async context. The run's own methods restore it.
    const enter = <R>(work: () => R): R => (currentStep()?.origin.runId === id ? work() : context.with(inside, work));
    const handle: Run = {
      ...step,
      ...vocabulary(pipeline, enter),
      id,
      url: `${url}/runs/${encodeURIComponent(id)}`,
      setStatus: (ending) => {
        status = ending;
      },
    };
    const origin = originOf(step);
    if (origin) remember(handle, origin);
    return handle;
  };

  return record(pipeline, describe, (step) => body(handle(step)));
}

/** False if another run has the trace. */
function claimTrace(traceId: string, runId: string): boolean {
  const around = currentStep()?.origin;
  const owner = (around?.span.traceId === traceId ? around.runId : undefined) ?? traceOwners.get(traceId) ?? runId;
  traceOwners.set(traceId, owner);
  return owner === runId;
}
