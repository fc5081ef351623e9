import { type EventKind, GEN_AI, type JsonObject } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { amount, list, payload, text } from "./fields.ts";
import { readMessages, readReply } from "./messages.ts";

const KINDS = new Map<unknown, EventKind>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["embeddings", "model"],
  ["execute_tool", "tool"],
  ["retrieval", "tool"],
  ["invoke_agent", "agent"],
  ["invoke_workflow", "agent"],
  ["plan", "plan"],
  ["search_memory", "memory"],
  ["create_memory", "memory"],
  ["update_memory", "memory"],
  ["upsert_memory", "memory"],
  ["delete_memory", "memory"],
]);

/** The OpenTelemetry GenAI conventions. */
export const genAi: Dialect = ({ attributes }) => {
  const kind = KINDS.get(attributes[GEN_AI.operation]);
  if (!kind) return undefined;
  const actor = text(attributes[GEN_AI.agentName]);
  const toolDefinitions = attributes[GEN_AI.toolDefinitions];
  switch (kind) {
    case "model":
      return { kind, actor, toolDefinitions, ...readModelCall(attributes) };
    case "tool":
      return { kind, actor, ...readToolCall(attributes) };
    case "memory": {
      const operation = attributes[GEN_AI.operation] === "search_memory" ? "read" : "write";
      const input = payload(attributes["gen_ai.memory.query.text"]);
      return {
        kind,
        actor,
        input,
        output: payload(attributes["gen_ai.memory.records"]),
        details: { memory: { operation } },
      };
    }
    default:
      return {
        kind,
        actor,
        toolDefinitions,
        name: actor ?? text(attributes["gen_ai.workflow.name"]),
        ...readModelCall(attributes),
      };
  }
};

function readModelCall(attributes: JsonObject): Reading {
  const input = attributes[GEN_AI.inputMessages];
  return {
    model: text(attributes[GEN_AI.responseModel] ?? attributes[GEN_AI.requestModel]),
    provider: text(attributes[GEN_AI.provider]),
    responseId: text(attributes[GEN_AI.responseId]),
    finishReason: text(list(attributes["gen_ai.response.finish_reasons"])[0]),
    prompt:
      input === undefined
        ? undefined
        : () => [...readMessages(attributes[GEN_AI.systemInstructions], "system"), ...readMessages(input)],
    reply: readReply(attributes[GEN_AI.outputMessages]),
    usage: {
      inputTokens: amount(attributes[GEN_AI.inputTokens]),
      outputTokens: amount(attributes[GEN_AI.outputTokens]),
      cacheReadTokens: amount(attributes[GEN_AI.cacheReadTokens]),
      cacheWriteTokens: amount(
        attributes[GEN_AI.cacheWriteTokens] ?? attributes["gen_ai.usage.cache_write.input_tokens"],
      ),
    },
  };
}

function readToolCall(attributes: JsonObject): Reading {
  return {
    name: text(attributes[GEN_AI.toolName]),
    callId: text(attributes[GEN_AI.toolCallId]),
    input: payload(attributes[GEN_AI.toolArguments] ?? attributes["gen_ai.retrieval.query.text"]),
    output: payload(attributes[GEN_AI.toolResult] ?? attributes["gen_ai.retrieval.documents"]),
  };
}
