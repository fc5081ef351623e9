// The parts of a message, as GenAI, OpenAI, Anthropic, Gemini, Bedrock, LangChain and Vercel spell them.
import { isObject, type Json, type JsonObject, sameJson } from "@headwater/model";
import { plus } from "../../common/collections.ts";
import { object, payload, text, words } from "./fields.ts";
import type { Message, ToolCall, ToolResult } from "./messages.ts";

const CALL = /^(?:(?:server_|mcp_|custom_)?tool[-_](?:call|use)|function_call)$/;
const RESULT = /(?:tool_call_response|tool[-_](?:result|error)|_call_output)$/;
const UNSAID = new Set<unknown>(["reasoning", "thinking", "blob"]);

export function addPart(message: Message, part: Json | undefined): void {
  if (!isObject(part)) {
    addText(message, words(part));
    return;
  }
  const call = callIn(part);
  const result = resultIn(part);
  if (result) message.results.push(readResult(result));
  else if (call) addCall(message, call);
  else if (!UNSAID.has(part.type) && part.thought !== true) {
    addText(message, words(part.text) ?? words(part.content) ?? words(part.refusal));
  }
}

function addText(message: Message, more: string | undefined): void {
  if (more) message.text = message.text ? joinText([message.text, more]) : more;
}

export function isPart(value: JsonObject): boolean {
  return Boolean(callIn(value) ?? resultIn(value)) || UNSAID.has(value.type) || value.type === "text";
}

function callIn(part: JsonObject): JsonObject | undefined {
  const held = part.function_call ?? part.functionCall ?? part.toolUse;
  if (isObject(held)) return held;
  const named = part.toolName ?? part["tool.name"];
  return (part.type === undefined ? named : CALL.test(text(part.type) ?? "")) ? part : undefined;
}

function resultIn(part: JsonObject): JsonObject | undefined {
  const held = part.function_response ?? part.functionResponse ?? part.toolResult;
  if (isObject(held)) return held;
  return RESULT.test(text(part.type) ?? "") ? part : undefined;
}

/** Some messages list a call twice: among their parts, and among their calls. */
export function addCall(message: Message, part: JsonObject): void {
  const fields = part.function === undefined ? part : { ...part, ...object(part.function) };
  const call: ToolCall = {
    id: callIdOf(fields),
    name: text(fields.name ?? fields.toolName ?? fields["tool.name"]) ?? "tool",
    arguments: payload(
      fields.arguments ?? fields.args ?? fields.input ?? fields["tool.args"] ?? fields.server_tool_call,
    ),
  };
  const isSame = ({ id, name, arguments: given }: ToolCall): boolean =>
    id === call.id && name === call.name && sameJson(given, call.arguments);
  if (!call.id || !message.calls.some(isSame)) message.calls = plus(message.calls, call);
}

function readResult(part: JsonObject): ToolResult {
  const held = part.response ?? part.result ?? part.output ?? part.content ?? part.server_tool_call_response;
  const typed = part.type === "tool-result" && isObject(held) && "value" in held ? held : undefined;
  return {
    id: callIdOf(part),
    name: text(part.name ?? part.toolName),
    output: payload(typed ? typed.value : held) ?? null,
    failed:
      (part.is_error ?? part.isError) === true || part.status === "error" || /^error/.test(text(typed?.type) ?? ""),
  };
}

function callIdOf(part: JsonObject): string | undefined {
  return text(part.call_id ?? part.toolCallId ?? part.toolUseId ?? part.tool_use_id ?? part.id);
}

export function joinText(pieces: (string | undefined)[]): string {
  return pieces.filter(Boolean).join("\n");
}
