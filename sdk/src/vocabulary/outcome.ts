import { randomUUID } from "node:crypto";
import { ATTR } from "@headwater/model/attributes";
import { link, resolve } from "../causes.ts";
import { warnOnce } from "../guard.ts";
import type { StepSpec } from "../open-step.ts";
import type { Cause, OutcomeOptions } from "../options.ts";
import { currentStep } from "../record.ts";
import { newStream } from "../stream.ts";

export function outcome(
  action: Cause,
  { name = "outcome", verdict, score, detail, ...common }: OutcomeOptions,
): StepSpec {
  const spec: StepSpec = {
    kind: "outcome",
    name,
    content: { [ATTR.output]: detail },
    details: { outcome: { verdict, score } },
    common,
  };
  const origin = resolve(action);
  if (!origin) {
    warnOnce("outcome", "an outcome names no step or token that can be read, so it is recorded as a new run");
    return { ...spec, root: true, stream: newStream({ runId: randomUUID() }) };
  }

  const { runId, versions, span } = origin;
  const links = [link(origin, "lineage", "outcome-of")];
  if (runId && runId === currentStep()?.origin.runId) return { ...spec, links };
  // It must stay out of the trace of whatever run reports it. An action outside any run is found by its own trace.
  return {
    ...spec,
    links,
    root: true,
    traceId: runId ? undefined : span.traceId,
    stream: newStream({ runId, versions }),
  };
}
