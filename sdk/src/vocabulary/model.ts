import { ATTR, GEN_AI } from "@headwater/model/attributes";
import { SpanKind } from "@opentelemetry/api";
import type { AnyFunction } from "../api.ts";
import type { ModelOptions, Recorded } from "../call-options.ts";
import { guard } from "../guard.ts";
import type { Pipeline } from "../pipeline.ts";
import { Chunks } from "./chunks.ts";
import { readReply, readRequest, readUsage } from "./messages.ts";
import { wrap } from "./wrap.ts";

type Result<F extends AnyFunction> = Recorded<ReturnType<F>>;

export function model<F extends AnyFunction>(
  pipeline: Pipeline,
  name: string,
  fn: F,
  options: ModelOptions<Parameters<F>, Result<F>>,
): F {
  return wrap(pipeline, fn, (args) => {
    const { provider, input, output, usage } = options;
    const request = guard("a model's input", () => readRequest(input ? input(...args) : args[0]));
    return {
      kind: "model",
      name,
      operation: "chat",
      common: options,
      spanKind: SpanKind.CLIENT,
      attributes: { [GEN_AI.requestModel]: name, [GEN_AI.provider]: provider, ...request?.sampling },
      content: {
        [GEN_AI.systemInstructions]: request?.system,
        [GEN_AI.inputMessages]: request?.messages,
        [GEN_AI.toolDefinitions]: request?.tools,
      },
      fromItems: (items) => new Chunks(items),
      onResult: (step, returned) => {
        const chunks = returned instanceof Chunks ? returned : undefined;
        const result = (chunks?.items ?? returned) as Result<F>;
        const reply = guard("a model's output", () => readReply(output ? output(result) : (chunks?.reply ?? result)));
        const used = guard("a model's usage", () => (usage ? usage(result) : readUsage(chunks?.billed ?? result)));
        step.set({
          content: { [GEN_AI.outputMessages]: reply },
          attributes: {
            [GEN_AI.inputTokens]: used?.inputTokens,
            [GEN_AI.outputTokens]: used?.outputTokens,
            [GEN_AI.cacheReadTokens]: used?.cacheReadTokens,
            [GEN_AI.cacheWriteTokens]: used?.cacheWriteTokens,
            [ATTR.cost]: used?.costUsd,
          },
        });
      },
    };
  });
}
