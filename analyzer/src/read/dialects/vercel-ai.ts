import type { Json, JsonObject } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { lazyPrompt } from "./exchange.ts";
import { amount, encoded, list, object, payload, text } from "./fields.ts";
import { readReply } from "./messages.ts";

/** The Vercel AI SDK up to version 6. Version 7 speaks GenAI. */
export const vercelAi: Dialect = ({ attributes }) => {
  const operation = text(attributes["ai.operationId"]);
  if (!operation) return undefined;
  if (operation === "ai.toolCall") {
    return {
      kind: "tool",
      name: text(attributes["ai.toolCall.name"]),
      callId: text(attributes["ai.toolCall.id"]),
      input: payload(attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"]),
      output: encoded(attributes["ai.toolCall.result"] ?? attributes["ai.toolCall.output"]),
    };
  }
  const call = readModelCall(attributes);
  const embeds = /^ai\.(?:embed|rerank)/.test(operation) || undefined;
  if (/\.do[A-Z]\w+$/.test(operation)) return { kind: "model", embeds, ...call };
  const actor = text(attributes["ai.telemetry.functionId"]);
  // A wrapper's calls always have spans of their own, if only in another trace, so its tokens are left to them.
  return embeds
    ? { kind: "other" }
    : { kind: "agent", name: actor, actor, prompt: call.prompt, output: call.reply?.text };
};

function readModelCall(attributes: JsonObject): Reading {
  const response = (name: string): Json | undefined =>
    attributes[`ai.response.${name}`] ?? attributes[`ai.result.${name}`];
  const usage = (name: string): number | undefined => amount(attributes[`ai.usage.${name}`]);
  const [content, calls] = [response("text") ?? response("object"), response("toolCalls")];
  const tools = attributes["ai.prompt.tools"];
  return {
    model: text(attributes["ai.response.model"] ?? attributes["ai.model.id"]),
    provider: text(attributes["ai.model.provider"])?.split(".")[0],
    responseId: text(attributes["ai.response.id"]),
    finishReason: text(response("finishReason")),
    prompt: lazyPrompt(attributes["ai.prompt.messages"] ?? attributes["ai.prompt"]),
    reply:
      (content ?? calls)
        ? readReply({ role: "assistant", content: content ?? null, tool_calls: calls ?? null })
        : undefined,
    toolDefinitions: tools === undefined ? undefined : list(tools).map(object),
    usage: {
      inputTokens: usage("inputTokens") ?? usage("promptTokens") ?? usage("tokens"),
      outputTokens: usage("outputTokens") ?? usage("completionTokens"),
      cacheReadTokens: usage("inputTokenDetails.cacheReadTokens") ?? usage("cachedInputTokens"),
      cacheWriteTokens: usage("inputTokenDetails.cacheWriteTokens"),
    },
  };
}
