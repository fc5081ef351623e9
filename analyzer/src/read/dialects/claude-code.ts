import type { Json, JsonObject, TraceRecord } from "@headwater/model";
import { isRefusal, readDecision, readOutcome, readUserPrompt } from "./coding-agent-logs.ts";
import type { Dialect, Reading } from "./dialect.ts";
import { amount, eventName, object, payload, text, total, words } from "./fields.ts";
import { readReply } from "./messages.ts";

/** Claude Code's telemetry. Its spans and its log events tell of the same calls, and either may come alone. */
export const claudeCode: Dialect = (record) => {
  const { attributes } = record;
  const isOurs = record.scope.name.startsWith("com.anthropic.claude_code");
  switch (eventName(record, "claude_code.") ?? (isOurs ? eventName(record, "") : undefined)) {
    case "interaction":
      return { kind: "agent", name: "Claude Code", input: words(attributes.user_prompt) };
    case "user_prompt":
      return readUserPrompt(attributes);
    case "llm_request":
    case "api_request":
      return { ...readModelCall(attributes), ...readOutcome(attributes) };
    case "api_error":
      return { ...readModelCall(attributes), ...readOutcome({ ...attributes, success: false }) };
    case "assistant_response":
      // The text alone: it is no whole reply, since it leaves out the calls.
      return { ...readModelCall(attributes), output: words(attributes.response) };
    case "api_response_body":
      return attributes.request_id ? { ...readModelCall(attributes), reply: readBody(attributes.body) } : undefined;
    case "tool":
    case "tool_result":
      return { ...readToolCall(record), ...readOutcome(attributes) };
    case "tool.execution":
      return { partOfParent: true, ...readOutcome(attributes) };
    case "tool.blocked_on_user":
      return {
        partOfParent: true,
        ...(isRefusal(attributes) && { status: "error", error: "Permission was refused." }),
      };
    case "tool_decision":
      return readDecision(attributes, text(attributes.tool_use_id));
    default:
      return undefined;
  }
};

function readModelCall(attributes: JsonObject): Reading {
  const { input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens } = attributes;
  const model = text(attributes.model);
  return {
    kind: "model",
    name: model && `chat ${model}`,
    model,
    provider: "anthropic",
    responseId: text(attributes.request_id),
    finishReason: text(attributes.stop_reason),
    usage: {
      inputTokens: total(input_tokens, cache_read_tokens, cache_creation_tokens),
      outputTokens: amount(output_tokens),
      cacheReadTokens: amount(cache_read_tokens),
      cacheWriteTokens: amount(cache_creation_tokens),
      costUsd: amount(attributes.cost_usd),
    },
  };
}

/** A long body is cut, and is then no JSON. */
function readBody(body: Json | undefined): Reading["reply"] {
  return object(body).role ? readReply(body) : undefined;
}

function readToolCall({ attributes, events }: TraceRecord): Reading {
  const bodies = events.find(({ name }) => name === "tool.output")?.attributes ?? {};
  const { file_path, full_command: command, subagent_type } = attributes;
  const details = Object.entries({ file_path, command, subagent_type }).filter(([, value]) => value !== undefined);
  return {
    kind: "tool",
    name: text(attributes.tool_name),
    callId: text(attributes.tool_use_id),
    input:
      payload(attributes.tool_input ?? attributes.tool_parameters) ??
      (details.length > 0 ? Object.fromEntries(details) : undefined),
    output: payload(bodies.output ?? bodies.content ?? bodies.diff),
  };
}
