import { type EventKind, GEN_AI, type JsonObject } from "@headwater/model";
import { remembered } from "../remembered.ts";
import type { Dialect, Reading } from "./dialect.ts";
import { lazyPrompt } from "./exchange.ts";
import { amount, list, payload, text, total } from "./fields.ts";
import { readMessages, readReply, readTurns } from "./messages.ts";

const KINDS = new Map<unknown, EventKind>([
  ["chat", "model"],
  ["generate_content", "model"],
  ["text_completion", "model"],
  ["call_llm", "model"],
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

/** The OpenTelemetry GenAI conventions. Other dialects borrow its keys, so they are read with no operation too. */
export const genAi: Dialect = ({ attributes }, known) => {
  if (!speaksGenAi(attributes)) return undefined;
  const operation = attributes[GEN_AI.operation];
  const namesOnlyTool = !operation && attributes[GEN_AI.toolName] && !attributes[GEN_AI.requestModel];
  const kind = KINDS.get(operation) ?? (namesOnlyTool ? "tool" : known.kind);
  const actor = text(attributes[GEN_AI.agentName]);
  switch (kind) {
    case "tool":
      return { kind, actor, ...readToolCall(attributes) };
    case "memory":
      return {
        kind,
        actor,
        input: payload(attributes["gen_ai.memory.query.text"]),
        output: payload(attributes["gen_ai.memory.records"]),
        details: { memory: { operation: operation === "search_memory" ? "read" : "write" } },
      };
    case "agent":
      return { kind, actor, name: actor ?? text(attributes["gen_ai.workflow.name"]), ...readModelCall(attributes) };
    default:
      return { kind, actor, embeds: operation === "embeddings" || undefined, ...readModelCall(attributes) };
  }
};

export function speaksGenAi(attributes: JsonObject): boolean {
  for (const key in attributes) if (key.startsWith("gen_ai.")) return true;
  return false;
}

const usageKey = remembered((name) => `gen_ai.usage.${name}`);

function readModelCall(attributes: JsonObject): Reading {
  const messages = lazyPrompt(attributes[GEN_AI.inputMessages]);
  const output = attributes[GEN_AI.outputMessages] ?? attributes["gen_ai.output"];
  const usage = (...names: string[]): number | undefined => {
    const name = names.find((name) => attributes[usageKey(name)] !== undefined);
    return name === undefined ? undefined : amount(attributes[usageKey(name)]);
  };
  return {
    model: text(attributes[GEN_AI.responseModel] ?? attributes[GEN_AI.requestModel]),
    provider: text(attributes[GEN_AI.provider] ?? attributes["gen_ai.system"]),
    responseId: text(attributes[GEN_AI.responseId]),
    finishReason: text(list(attributes["gen_ai.response.finish_reasons"])[0]),
    toolDefinitions: attributes[GEN_AI.toolDefinitions],
    prompt: messages && (() => [...readMessages(attributes[GEN_AI.systemInstructions], "system"), ...messages()]),
    reply: readReply(output),
    turns: output === undefined ? undefined : () => readTurns(output),
    usage: {
      inputTokens: usage("input_tokens", "prompt_tokens"),
      outputTokens: usage("output_tokens", "completion_tokens"),
      cacheReadTokens: usage("cache_read.input_tokens", "cache_read_input_tokens", "details.cache_read_tokens"),
      cacheWriteTokens: usage(
        "cache_creation.input_tokens",
        "cache_write.input_tokens",
        "cache_creation_input_tokens",
        "cache_write_input_tokens",
        "details.cache_write_tokens",
      ),
      costUsd: usage("cost") ?? total(usage("input_cost"), usage("output_cost")),
    },
  };
}

function readToolCall(attributes: JsonObject): Reading {
  const input = attributes[GEN_AI.toolArguments] ?? attributes["gen_ai.tool.args"];
  const output = attributes[GEN_AI.toolResult] ?? attributes["gen_ai.output"];
  return {
    name: text(attributes[GEN_AI.toolName]),
    callId: text(attributes[GEN_AI.toolCallId]),
    input: payload(input ?? attributes["gen_ai.retrieval.query.text"]),
    output: payload(output ?? attributes["gen_ai.retrieval.documents"]),
  };
}
