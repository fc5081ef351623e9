import { type EventKind, GEN_AI, type JsonObject } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { lazyPrompt } from "./exchange.ts";
import { amount, hasKeyUnder, list, payload, text, total } from "./fields.ts";
import { readMessages, readReply } from "./messages.ts";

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
      return readToolCall(attributes, actor);
    case "memory":
      return {
        kind,
        actor,
        input: payload(attributes["gen_ai.memory.query.text"]),
        output: payload(attributes["gen_ai.memory.records"]),
        details: { memory: { operation: operation === "search_memory" ? "read" : "write" } },
      };
    case "agent":
      return { ...readModelCall(attributes, kind, actor), name: actor ?? text(attributes["gen_ai.workflow.name"]) };
    default:
      return readModelCall(attributes, kind, actor);
  }
};

export function speaksGenAi(attributes: JsonObject): boolean {
  return attributes[GEN_AI.operation] !== undefined || hasKeyUnder(attributes, "gen_ai.");
}

function readModelCall(attributes: JsonObject, kind: EventKind | undefined, actor: string | undefined): Reading {
  const messages = lazyPrompt(attributes[GEN_AI.inputMessages]);
  const output = attributes[GEN_AI.outputMessages] ?? attributes["gen_ai.output"];
  return {
    kind,
    actor,
    embeds: attributes[GEN_AI.operation] === "embeddings" || undefined,
    model: text(attributes[GEN_AI.responseModel] ?? attributes[GEN_AI.requestModel]),
    provider: text(attributes[GEN_AI.provider] ?? attributes["gen_ai.system"]),
    responseId: text(attributes[GEN_AI.responseId]),
    finishReason: text(list(attributes["gen_ai.response.finish_reasons"])[0]),
    toolDefinitions: attributes[GEN_AI.toolDefinitions],
    prompt: messages && (() => [...readMessages(attributes[GEN_AI.systemInstructions], "system"), ...messages()]),
    reply: readReply(output),
    turns: output,
    usage: {
      inputTokens: firstAmount(attributes, INPUT_TOKENS),
      outputTokens: firstAmount(attributes, OUTPUT_TOKENS),
      cacheReadTokens: firstAmount(attributes, CACHE_READ_TOKENS),
      cacheWriteTokens: firstAmount(attributes, CACHE_WRITE_TOKENS),
      costUsd:
        amount(attributes["gen_ai.usage.cost"]) ??
        total(attributes["gen_ai.usage.input_cost"], attributes["gen_ai.usage.output_cost"]),
    },
  };
}

const usageKeys = (...names: string[]): string[] => names.map((name) => `gen_ai.usage.${name}`);
const INPUT_TOKENS = usageKeys("input_tokens", "prompt_tokens");
const OUTPUT_TOKENS = usageKeys("output_tokens", "completion_tokens");
const CACHE_READ_TOKENS = usageKeys("cache_read.input_tokens", "cache_read_input_tokens", "details.cache_read_tokens");
const CACHE_WRITE_TOKENS = usageKeys(
  "cache_creation.input_tokens",
  "cache_write.input_tokens",
  "cache_creation_input_tokens",
  "cache_write_input_tokens",
  "details.cache_write_tokens",
);

function firstAmount(attributes: JsonObject, keys: string[]): number | undefined {
  for (const key of keys) if (attributes[key] !== undefined) return amount(attributes[key]);
  return undefined;
}

function readToolCall(attributes: JsonObject, actor: string | undefined): Reading {
  const input = attributes[GEN_AI.toolArguments] ?? attributes["gen_ai.tool.args"];
  const output = attributes[GEN_AI.toolResult] ?? attributes["gen_ai.output"];
  return {
    kind: "tool",
    actor,
    name: text(attributes[GEN_AI.toolName]),
    callId: text(attributes[GEN_AI.toolCallId]),
    input: payload(input ?? attributes["gen_ai.retrieval.query.text"]),
    output: payload(output ?? attributes["gen_ai.retrieval.documents"]),
  };
}
