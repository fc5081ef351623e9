import {
  GEN_AI,
  type Json,
  type JsonObject,
  readUsage,
  responseUsage,
  setKey,
  type TraceRecord,
} from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { flattened, list, text } from "./fields.ts";
import { langfuse } from "./langfuse.ts";
import { readPrompt, readReply } from "./messages.ts";
import { openInference } from "./open-inference.ts";
import { printed } from "./printed.ts";
import { usageFrom } from "./usage.ts";

const RAW_KEY = /^llm\.([\w-]+)\.(\w+)$/;
const REQUEST_FIELDS = ["messages", "contents", "input", "prompt", "system", "system_instruction", "instructions"];

/** What LiteLLM's `otel` callback adds to GenAI, or means otherwise by it. */
export const liteLlm: Dialect = (span) => {
  const { name, scope, attributes } = span;
  if (attributes["litellm.call_id"] === undefined) {
    const isRaw = name === "raw_gen_ai_request" || (scope.name === "litellm" && rawFields(attributes).provider);
    return isRaw ? readRawRequest(attributes) : undefined;
  }
  const failedAtOnce = span.status.code === "error" && attributes[GEN_AI.inputTokens] === undefined;
  const usage = usageFrom(readUsage(printed(attributes["metadata.usage_object"])));
  return {
    kind: scope.name === "litellm" || name === "litellm_request" || failedAtOnce ? undefined : kindOfHost(span),
    embeds: /^a?embedding$/.test(text(attributes["llm.request.type"]) ?? "") || undefined,
    reply: withCalls(attributes),
    usage,
  };
};

/** LiteLLM writes each call over the last on the program's own span, which is no more a model call than it was. */
function kindOfHost(span: TraceRecord): Reading["kind"] {
  return openInference(span, {})?.kind ?? langfuse(span, {})?.kind ?? "other";
}

/** A reply may list its calls only apart, one for each "completion". Those of an earlier reply may still be there. */
function withCalls(attributes: JsonObject): Reading["reply"] {
  const reply = readReply(attributes[GEN_AI.outputMessages]);
  const asks = /tool|function/.test(text(list(attributes["gen_ai.response.finish_reasons"])[0]) ?? "");
  if (!asks || reply?.calls.length) return reply;
  const calls = flattened(attributes, "gen_ai.completion")
    .filter((call) => call["function_call.name"])
    .map((call) => ({ name: call["function_call.name"], arguments: call["function_call.arguments"] }));
  return readReply({ role: "assistant", content: reply?.text ?? null, tool_calls: calls });
}

/** The provider's request and response, with each field of either under `llm.<provider>`. */
function rawFields(attributes: JsonObject): { provider?: string; fields: JsonObject } {
  const found: ReturnType<typeof rawFields> = { fields: {} };
  for (const key in attributes) {
    const [, provider, field] = RAW_KEY.exec(key) ?? [];
    if (!field || provider === "request") continue;
    found.provider = provider;
    setKey(found.fields, field, attributes[key]);
  }
  return found;
}

function readRawRequest(attributes: JsonObject): Reading {
  const { provider, fields } = rawFields(attributes);
  // That of a stream is empty.
  if (!provider) return { kind: "model" };
  const opened = (wanted: (field: string) => boolean): JsonObject =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([field, value]): [string, Json][] =>
        wanted(field) && value !== "" ? [[field, printed(value) ?? value]] : [],
      ),
    );
  const isRequest = (field: string): boolean => REQUEST_FIELDS.includes(field);
  const response = opened((field) => !isRequest(field));
  const embeds = response.object === "list" || undefined;
  const hasReply = ["choices", "candidates", "content", "output"].some((field) => typeof response[field] === "object");
  const model = text(response.model ?? response.modelVersion);
  return {
    kind: "model",
    name: model && `${embeds ? "embeddings" : "chat"} ${model}`,
    embeds,
    model,
    provider: provider === "None" ? undefined : provider,
    responseId: text(response.id),
    prompt: !embeds && Object.keys(fields).some(isRequest) ? () => readPrompt(opened(isRequest)) : undefined,
    reply: hasReply ? readReply(response) : undefined,
    toolDefinitions: response.tools,
    usage: usageFrom(responseUsage(response)),
  };
}
