import type { AnyFunction } from "../api.ts";
import type { StepSpec } from "../open-step.ts";
import type { Pipeline } from "../pipeline.ts";
import { record } from "../record.ts";

/** A proxy keeps all that frameworks read from a function: its name, its length and its own properties. */
export function wrap<F extends AnyFunction>(pipeline: Pipeline, fn: F, describe: (args: Parameters<F>) => StepSpec): F {
  if (typeof fn !== "function") return fn;
  return new Proxy(fn, {
    apply: (target, self, args) =>
      record(
        pipeline,
        () => describe(args as Parameters<F>),
        () => Reflect.apply(target, self, args),
      ),
  });
}
