import { SCORE, SCORE_EVENT } from "@headwater/model";
import { ATTR } from "@headwater/model/attributes";
import { type Attributes, context, isSpanContextValid, isValidTraceId, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { resolve } from "../causes.ts";
import { toContent } from "../content.ts";
import type { ScoreOptions } from "../options.ts";
import type { Pipeline } from "../pipeline.ts";
import { currentStep } from "../record.ts";

/** It takes no sequence number, since it is no part of the run, and so could leave no hole. */
export function score(pipeline: Pipeline, { name, score, value, label, explanation, run, step }: ScoreOptions): void {
  if (pipeline.closed) return;
  const attributes: Attributes = { [SCORE.score]: score, [SCORE.value]: value };
  for (const [key, words] of [
    [SCORE.name, name],
    [SCORE.label, label],
    [SCORE.explanation, explanation],
  ] as const) {
    if (words != null) attributes[key] = toContent(words).text;
  }

  let [parent, traceId] = [ROOT_CONTEXT, undefined as string | undefined];
  if (step != null) {
    const origin = resolve(step);
    if (!origin) throw new Error("its step is not a step, a token or the very object that a step returned");
    parent = trace.setSpanContext(parent, origin.span);
  } else if (run == null) {
    const around = currentStep()?.origin.span ?? trace.getSpanContext(context.active());
    if (!around || !isSpanContextValid(around)) throw new Error("it names no run, and none is open");
    traceId = around.traceId;
  } else if (run === "") throw new Error("its run's id is empty");
  // A trace that names no run goes by its own id, so this also finds a run whose id only looks like a trace's.
  else if (isValidTraceId(run) && run === run.toLowerCase()) traceId = run;
  else attributes[ATTR.runId] = `${run}`.toWellFormed();

  const startTime = pipeline.now();
  pipeline.startSpan(SCORE_EVENT, { startTime, attributes }, parent, traceId).end(startTime);
}
