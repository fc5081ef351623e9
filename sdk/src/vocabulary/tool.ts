import { ATTR, GEN_AI } from "@headwater/model/attributes";
import type { AnyFunction } from "../api.ts";
import type { PerCall, Recorded, ToolOptions } from "../call-options.ts";
import { linksFromArguments } from "../causes.ts";
import type { Fields } from "../fields.ts";
import { guard } from "../guard.ts";
import type { Pipeline } from "../pipeline.ts";
import { currentCall, currentStep } from "../record.ts";
import { withoutContext } from "./framework-context.ts";
import { resourceList } from "./values.ts";
import { wrap } from "./wrap.ts";

export function tool<F extends AnyFunction>(
  pipeline: Pipeline,
  name: string,
  fn: F,
  options: ToolOptions<Parameters<F>, Recorded<ReturnType<F>>>,
): F {
  return wrap(pipeline, fn, (args) => {
    const read = <Value>(option: PerCall<Parameters<F>, Value> | undefined): Value | undefined =>
      typeof option === "function" ? guard("a tool's option", () => Reflect.apply(option, undefined, args)) : option;
    const effect = {
      target: read(options.target),
      subjects: read(options.subjects),
      scope: read(options.scope),
      idempotencyKey: read(options.idempotencyKey),
      sandbox: read(options.sandbox),
    };
    const own = withoutContext(args);
    const described = Object.values(effect).some((value) => value !== undefined);
    const reversibility = options.effect ?? (described ? "unknown" : undefined);
    // What is fixed is known from the start, and so is on record even if the call never returns.
    const known = touched(options, (option) => (typeof option === "function" ? undefined : option));
    return {
      kind: "tool",
      name,
      operation: "execute_tool",
      attributes: { [GEN_AI.toolName]: name, [GEN_AI.toolCallId]: currentCall()?.callId, ...known.attributes },
      common: options,
      content: { [GEN_AI.toolArguments]: own.length === 1 ? own[0] : own },
      details: { effect: { reversibility, ...effect, ...known.details?.effect } },
      links: guard("a dependency", () => linksFromArguments(own, currentStep()?.origin.runId)),
      announce: reversibility !== undefined && reversibility !== "none",
      onResult: (step, result) => {
        const learned = touched(options, (option) =>
          typeof option === "function" ? guard("a tool's option", () => option(result, ...args)) : undefined,
        );
        step.set(learned);
        step.set({ content: { [GEN_AI.toolResult]: result } });
      },
    };
  });
}

type ResultOption = "reads" | "writes" | "artifacts" | "deduplicated";

/** The fields that may depend on a call's result. */
function touched(options: Partial<Record<ResultOption, unknown>>, read: (option: unknown) => unknown): Fields {
  if (!(options.reads ?? options.writes ?? options.artifacts) && options.deduplicated === undefined) return {};
  return {
    attributes: {
      [ATTR.reads]: resourceList(read(options.reads)),
      [ATTR.writes]: resourceList(read(options.writes)),
      [ATTR.artifacts]: resourceList(read(options.artifacts)),
    },
    details: { effect: { deduplicated: read(options.deduplicated) as boolean | undefined } },
  };
}
