import { GEN_AI } from "@headwater/model/attributes";
import type { AnyFunction, PerCall, ToolOptions } from "../api.ts";
import { linksFromArguments } from "../causes.ts";
import { guard } from "../guard.ts";
import type { Pipeline } from "../pipeline.ts";
import { currentCall, currentStep } from "../record.ts";
import { wrap } from "./wrap.ts";

export function tool<F extends AnyFunction>(
  pipeline: Pipeline,
  name: string,
  fn: F,
  options: ToolOptions<Parameters<F>>,
): F {
  return wrap(pipeline, fn, (args) => {
    const read = <Value>(option: PerCall<Parameters<F>, Value> | undefined): Value | undefined =>
      typeof option === "function" ? guard("a tool's option", () => Reflect.apply(option, undefined, args)) : option;
    const effect = {
      target: read(options.target),
      subjects: read(options.subjects),
      idempotencyKey: read(options.idempotencyKey),
      sandbox: read(options.sandbox),
    };
    const described = Object.values(effect).some((value) => value !== undefined);
    const reversibility = options.effect ?? (described ? "unknown" : undefined);
    return {
      kind: "tool",
      name,
      operation: "execute_tool",
      attributes: { [GEN_AI.toolName]: name, [GEN_AI.toolCallId]: currentCall()?.callId },
      content: { [GEN_AI.toolArguments]: args.length === 1 ? args[0] : args },
      details: { effect: { reversibility, ...effect } },
      links: guard("a dependency", () => linksFromArguments(args, currentStep()?.origin.runId)),
      announce: reversibility !== undefined && reversibility !== "none",
      onResult: (step, result) => step.set({ content: { [GEN_AI.toolResult]: result } }),
    };
  });
}
