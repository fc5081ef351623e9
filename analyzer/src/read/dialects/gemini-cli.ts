import { fieldsOf, GEN_AI, isObject, type Json, type JsonObject, readUsage, type TraceRecord } from "@headwater/model";
import { asList } from "../../common/collections.ts";
import { isRefusal, readOutcome, readUserPrompt } from "./coding-agent-logs.ts";
import type { Reading } from "./dialect.ts";
import { amount, eventName, list, object, payload, text } from "./fields.ts";
import { type Message, readMessages, readReply } from "./messages.ts";
import { usageFrom } from "./usage.ts";

export function isFromGeminiCli(record: TraceRecord): boolean {
  const { signal, scope, attributes } = record;
  if (scope.name === "gemini-cli") return true;
  if (signal === "span")
    return attributes[GEN_AI.agentName] === "gemini-cli" && record.name === attributes[GEN_AI.operation];
  return eventName(record, "gemini_cli.") !== undefined || ("interactive" in attributes && "session.id" in attributes);
}

/** Gemini CLI's telemetry. It keeps other things than GenAI does under GenAI's keys, so no other dialect reads it. */
export function geminiCli(record: TraceRecord): Reading {
  return record.signal === "span" ? readSpan(record) : readLog(record);
}

/** The records of one model call share this, and so do the other calls that answer the same prompt. */
export function promptIdOf(record: TraceRecord): string | undefined {
  const id = text(record.attributes.prompt_id ?? record.attributes["gen_ai.prompt.name"]);
  return id && isFromGeminiCli(record) ? id : undefined;
}

/** Its GenAI log events repeat these with less, and stay plumbing. */
function readLog(record: TraceRecord): Reading {
  const { attributes } = record;
  switch (eventName(record, "gemini_cli.")) {
    case "user_prompt":
      return readUserPrompt(attributes);
    case "api_request": {
      // A side call, such as the one that picks a model, resends the conversation and takes no part in it.
      const isAside = text(attributes.role)?.startsWith("utility");
      return { ...modelCall(attributes.model), prompt: isAside ? undefined : promptIn(attributes.request_text) };
    }
    case "api_response":
      return {
        ...modelCall(attributes.model),
        ...readOutcome(attributes),
        reply: replyIn(attributes.response_text),
        finishReason: text(list(attributes.finish_reasons).at(-1)),
        usage: usageFrom(readUsage(countsIn(attributes))),
      };
    case "api_error":
      return { ...modelCall(attributes.model), ...readOutcome({ ...attributes, success: false }) };
    case "tool_call":
      return {
        kind: "tool",
        name: text(attributes.function_name),
        input: payload(attributes.function_args),
        ...readOutcome(isRefusal(attributes) ? { error: "Permission was refused.", ...attributes } : attributes),
      };
    default:
      return {};
  }
}

/** A span holds content only if traces are turned on, and then only the first 10,000 characters. */
function readSpan({ attributes }: TraceRecord): Reading {
  const [input, output] = [attributes[GEN_AI.inputMessages], attributes[GEN_AI.outputMessages]];
  switch (attributes[GEN_AI.operation]) {
    case "llm_call":
      return {
        ...modelCall(attributes[GEN_AI.requestModel]),
        prompt: promptIn(input),
        reply: replyIn(output),
        usage: {
          inputTokens: amount(attributes[GEN_AI.inputTokens]),
          outputTokens: amount(attributes[GEN_AI.outputTokens]),
        },
      };
    case "tool_call": {
      const name = text(attributes[GEN_AI.toolName]);
      const failed = object(output).status === "error";
      return {
        kind: "tool",
        name,
        callId: bareId(text(attributes["gen_ai.tool.call_id"]), name),
        input: object(input).args,
        status: failed ? "error" : undefined,
      };
    }
    case "agent_call":
      return { kind: "agent", actor: text(attributes[GEN_AI.agentName]), name: text(attributes[GEN_AI.agentName]) };
    default:
      return {};
  }
}

function modelCall(name: Json | undefined): Reading {
  const model = text(name);
  return { kind: "model", name: model && `chat ${model}`, model };
}

function countsIn(attributes: JsonObject): JsonObject {
  return {
    promptTokenCount: attributes.input_token_count,
    candidatesTokenCount: attributes.output_token_count,
    cachedContentTokenCount: attributes.cached_content_token_count,
    thoughtsTokenCount: attributes.thoughts_token_count,
    toolUsePromptTokenCount: attributes.tool_token_count,
    totalTokenCount: attributes.total_token_count,
  };
}

/** The CLI puts its own context and the person's words in one message, each as a part. */
function promptIn(contents: Json | undefined): Reading["prompt"] {
  if (typeof contents !== "string" || !contents.startsWith("[") || !contents.endsWith("]")) return undefined;
  const apart = (content: Json): Json[] => {
    const { role, parts } = fieldsOf(content);
    return role === "user" && Array.isArray(parts) ? parts.map((part) => ({ role, parts: [part] })) : [content];
  };
  return () => readMessages(list(contents).flatMap(apart)).map(withBareIds);
}

/** A streamed reply is a list of its chunks. */
function replyIn(response: Json | undefined): Message | undefined {
  const chunks = asList(payload(response) ?? []).filter(isObject);
  const pieces = chunks.flatMap((chunk) => (chunk.candidates || chunk.parts ? (readReply(chunk) ?? []) : []));
  if (pieces.length === 0) return undefined;
  const said = pieces.map((piece) => piece.text).join("");
  return withBareIds({ role: "assistant", text: said, calls: pieces.flatMap(({ calls }) => calls), results: [] });
}

function withBareIds(message: Message): Message {
  for (const part of [...message.calls, ...message.results]) part.id = bareId(part.id, part.name);
  return message;
}

/** The CLI puts the tool's name before a call's id, and takes it off again for the model. */
function bareId(id: string | undefined, tool: string | undefined): string | undefined {
  return id?.startsWith(`${tool}__`) ? id.slice(`${tool}__`.length) : id;
}
