import { types } from "node:util";
import { ATTR } from "@headwater/model/attributes";
import { type Attributes, type Context, context, createContextKey, trace } from "@opentelemetry/api";
import type { Step } from "./api.ts";
import type { CallOptions } from "./call-options.ts";
import { linksTo } from "./causes.ts";
import { isDeferred, toContent } from "./content.ts";
import { Ending } from "./ending.ts";
import { guard } from "./guard.ts";
import { Follower } from "./lazy/follower.ts";
import { canFollow, follow } from "./lazy/taps.ts";
import { OpenStep, type StepSpec } from "./open-step.ts";
import type { Labels } from "./options.ts";
import type { Pipeline } from "./pipeline.ts";

const STEP = createContextKey("headwater step");
const CALL = createContextKey("headwater call options");

/** These only hold other steps: call options pass through them, and a result that passes through keeps its origin. */
const WRAPPERS = new Set(["round", "attempt", "loop", "branch", "recovery"]);
const CALLS = new Set(["tool", "model"]);

export function currentStep(): OpenStep | undefined {
  return context.active().getValue(STEP) as OpenStep | undefined;
}

export function currentCall(): CallOptions | undefined {
  return context.active().getValue(CALL) as CallOptions | undefined;
}

export function withCall<T>(options: CallOptions, body: () => T): T {
  const call = guard("a call's options", () => ({ ...currentCall(), ...options }));
  return context.with(context.active().setValue(CALL, call), body);
}

/** Calls `body` once, inside a new step. Whatever goes wrong with the recording, its result or error comes through. */
export function record<T>(pipeline: Pipeline, describe: () => StepSpec, body: (step: Step) => T): T {
  const opened = pipeline.closed ? undefined : guard("a step", () => open(pipeline, describe()));
  if (!opened) return body({ id: "", token: "", dependsOn: () => {} });
  const { spec, step, inside } = opened;
  const holder = WRAPPERS.has(spec.kind) || spec.kind === "run";
  const ending = new Ending(spec, step, inside, holder);

  const succeed = (result: unknown): unknown => {
    ending.claim(result);
    if (!guard("a result", () => isDeferred(result))) ending.succeed(result);
    else if ((holder || CALLS.has(spec.kind)) && guard("a stream", () => canFollow(result))) {
      guard("a stream", () => follow(result as object, new Follower(pipeline, ending)));
    } else ending.lose();
    return result;
  };
  const fail = (error: unknown): void => ending.fail(error);
  const rethrow = (error: unknown): never => {
    fail(error);
    throw error;
  };

  let result: T;
  try {
    result = context.with(inside, body, undefined, step.handle);
  } catch (error) {
    return rethrow(error);
  }
  if (!types.isPromise(result)) return succeed(result) as T;

  // A plain promise is chained, so that a rejection which nobody handles is still reported.
  // One with methods of its own has to be handed back itself.
  const pending = result;
  const plain = Object.getPrototypeOf(pending) === Promise.prototype && Object.keys(pending).length === 0;
  if (!plain) guard("a promise", () => pending.then(succeed, fail));
  const promise = plain ? pending.then(succeed, rethrow) : pending;
  ending.claim(promise);
  return promise as T;
}

/** Records a step that takes no time. */
export function mark(pipeline: Pipeline, describe: () => StepSpec): Step {
  return record(
    pipeline,
    () => ({ ...describe(), instant: true }),
    (step) => step,
  );
}

function open(pipeline: Pipeline, spec: StepSpec): { spec: StepSpec; step: OpenStep; inside: Context } {
  const outside = context.active();
  const wrapper = WRAPPERS.has(spec.kind);
  const call = wrapper ? undefined : currentCall();
  spec.links = [...(spec.links ?? []), ...linksTo(spec.common?.dependsOn), ...linksTo(call?.dependsOn)];
  spec.attributes = Object.assign(spec.attributes ?? {}, labels(spec.common), labels(call));
  const step = new OpenStep(pipeline, spec, currentStep(), outside);
  const inside = trace.setSpan(call ? outside.deleteValue(CALL) : outside, step.span).setValue(STEP, step);
  if (spec.onStart) guard("the start of a step", () => context.with(inside, () => spec.onStart?.(step)));
  return { spec, step, inside };
}

function labels(given: Labels | undefined): Attributes | undefined {
  if (!given) return undefined;
  const attributes: Attributes = {};
  for (const label of ["actor", "goal", "task", "tags"] as const) {
    if (given[label]) attributes[ATTR[label]] = toContent(given[label]).text;
  }
  return attributes;
}
