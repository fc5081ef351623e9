import { isObject, type Json, type JsonObject } from "@headwater/model";
import { list, object, payload, text } from "./fields.ts";

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  name?: string;
  text: string;
  calls: ToolCall[];
  results: ToolResult[];
}

export interface ToolCall {
  id?: string;
  name: string;
  arguments?: Json;
}

export interface ToolResult {
  id?: string;
  name?: string;
  output: Json;
  failed?: boolean;
}

/**
 * Reads a list of chat messages. Instrumentations often pass a provider's own shapes through whatever their
 * dialect says, so this takes the GenAI shape and those of the main providers alike.
 */
export function readMessages(value: Json | undefined, defaultRole: Message["role"] = "user"): Message[] {
  const messages = payload(value);
  if (messages === undefined || messages === null) return [];
  return (Array.isArray(messages) ? messages : [messages]).map((message) => readMessage(message, defaultRole));
}

/** What a model answered, as one message. */
export function readReply(value: Json | undefined): Message | undefined {
  const messages = readMessages(value, "assistant").filter((message) => message.role !== "user");
  if (messages.length === 0) return undefined;
  return {
    role: "assistant",
    text: joinText(messages.map((message) => message.text)),
    calls: messages.flatMap((message) => message.calls),
    results: messages.flatMap((message) => message.results),
  };
}

const ROLES = new Map<unknown, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

function readMessage(value: Json, defaultRole: Message["role"]): Message {
  const fields = isObject(value) ? value : { content: value };
  const role = ROLES.get(fields.role) ?? defaultRole;
  const message: Message = { role, name: text(fields.name), text: "", calls: [], results: [] };
  const content = fields.parts ?? fields.content ?? (fields.type ? [fields] : null);
  for (const part of Array.isArray(content) ? content : [content]) addPart(message, part);
  for (const call of list(fields.tool_calls)) if (isObject(call)) message.calls.push(readCall(call));
  if (role === "tool" && message.results.length === 0) {
    const output = payload(message.text || content) ?? null;
    message.results.push({ id: text(fields.tool_call_id), name: message.name, output });
    message.text = "";
  }
  return message;
}

const CALL_PARTS = new Set<unknown>(["tool_call", "server_tool_call", "tool_use"]);
const RESULT_PARTS = new Set<unknown>(["tool_call_response", "server_tool_call_response", "tool_result"]);
const REASONING_PARTS = new Set<unknown>(["reasoning", "thinking"]);

function addPart(message: Message, part: Json): void {
  if (!isObject(part)) message.text = joinText([message.text, text(part)]);
  else if (CALL_PARTS.has(part.type)) message.calls.push(readCall(part));
  else if (RESULT_PARTS.has(part.type)) message.results.push(readResult(part));
  else if (!REASONING_PARTS.has(part.type) && part.type !== "blob") {
    message.text = joinText([message.text, text(part.text) ?? text(part.content)]);
  }
}

function readCall(part: JsonObject): ToolCall {
  const call = { ...part, ...object(part.function) };
  return {
    id: text(call.id),
    name: text(call.name) ?? "tool",
    arguments: payload(call.arguments ?? call.input ?? call.server_tool_call),
  };
}

function readResult(part: JsonObject): ToolResult {
  return {
    id: text(part.id ?? part.tool_use_id),
    name: text(part.name),
    output: payload(part.response ?? part.result ?? part.content ?? part.server_tool_call_response) ?? null,
    failed: part.is_error === true,
  };
}

function joinText(pieces: (string | undefined)[]): string {
  return pieces.filter(Boolean).join("\n");
}
