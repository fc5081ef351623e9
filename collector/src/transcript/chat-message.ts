// One OpenAI or Anthropic message, or one that can be respelled so. The shapes do not clash, so a file may mix them.
import { canonicalJson, isObject, type Json, type JsonObject } from "@headwater/model";
import { expected, mapList, object, quote, within } from "../fields.ts";
import type { FileContext } from "../files/format.ts";
import { checkDepth } from "../limits.ts";
import { usualBlocks } from "./block-shapes.ts";
import { partText, reasoningText, textOf } from "./chat-content.ts";
import { fieldsOf, label, usedKeys } from "./loose-fields.ts";
import { usualMessage } from "./message-shapes.ts";
import type { Call, Part, Result, Step } from "./transcript.ts";

const ROLES = new Map<string, "person" | "system" | "model" | "tool">([
  ["user", "person"],
  ["human", "person"],
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "model"],
  ["ai", "model"],
  ["model", "model"],
  ["tool", "tool"],
  ["function", "tool"],
]);

/** Also `server_tool_use`, `web_search_tool_result` and the like. */
const TOOL_USE = /(^|_)tool_use$/;
const TOOL_RESULT = /(^|_)tool_result$/;

/** A message with only these keys says nothing. With any other, its words may be somewhere that we do not look. */
const ENVELOPE_KEYS = new Set(["role", "name", "tool_call_id"]);

export function readMessage(value: Json, index: number, context: FileContext): Step[] {
  checkDepth(value, context.limits);
  const message = usualMessage(object(value) as JsonObject);
  const role = ROLES.get(label(message.role)?.trim().toLowerCase() ?? "");
  if (!role) throw expected("role", "user, assistant, system, developer, tool or function", message.role);

  const actor = label(message.name);
  const isOneResult = role === "tool" && !listsResults(message);
  const blocks = mapList(isOneResult ? [] : blocksOf(message), "content", (block) =>
    usualBlocks(block as Json).map((usual) => readBlock(usual, index, context)),
  ).flat();
  const results = blocks.filter((block) => "kind" in block);
  const extras = extraPartsOf(message);
  // LangChain lists a call both in the content and beside it.
  const listed = new Set(extras.filter(isCall).flatMap(({ id }) => id ?? []));
  const own = blocks.filter((block) => "type" in block).filter((part) => !(isCall(part) && listed.has(part.id ?? "")));
  const parts = [...reasoningOf(message), ...own, ...extras];
  if (!("content" in message) && parts.length === 0 && Object.keys(message).some((key) => !ENVELOPE_KEYS.has(key))) {
    throw expected("content", "text or a list of parts", undefined);
  }

  if (isOneResult) return readToolMessage(message, index);
  if (role === "model")
    return [{ kind: "reply", message: index, actor, model: label(message.model), parts }, ...results];
  // Some frameworks give every other speaker the role of user, even one that calls tools.
  if (parts.some(isCall)) return [...results, { kind: "reply", message: index, actor, parts }];
  if (results.length > 0 && parts.length === 0) return results;
  const text = parts.flatMap((part) => (isCall(part) ? [] : part.content)).join("\n");
  return [...results, { kind: "input", message: index, role: role === "tool" ? "system" : role, actor, text }];
}

/** Whether a tool message holds blocks that each name their call, rather than one tool's own data. */
function listsResults(message: JsonObject): boolean {
  const types =
    message.tool_call_id == null
      ? blocksOf(message)
          .flatMap(usualBlocks)
          .map((block) => fieldsOf(block).type)
      : [];
  return types.some((type) => type === "tool_result" || label(type)?.startsWith("tool-"));
}

export function isCall(part: Part): part is Call {
  return part.type === "tool_call";
}

export function blocksOf({ content }: JsonObject): Json[] {
  if (content == null || content === "") return [];
  return Array.isArray(content) ? content : [content];
}

export function readBlock(block: Json, index: number, { warn }: FileContext): Part | Result {
  const content = partText(block);
  if (content !== undefined) return { type: "text", content };
  if (isObject(block) && typeof block.type === "string") {
    if (block.type === "thinking") return { type: "reasoning", content: textOf(block.thinking) };
    if (block.type === "reasoning") return { type: "reasoning", content: reasoningIn(block) };
    if (block.type === "redacted_thinking") return { type: "reasoning", content: "[redacted]" };
    if (TOOL_USE.test(block.type)) return readCall(block.id, block);
    if (TOOL_RESULT.test(block.type)) return readResult(block, index);
    warn(`content parts of type ${quote(block.type)} are not known, and were kept as JSON text`);
  } else if (typeof block === "object" && block !== null) {
    const shape = Array.isArray(block) ? "that are lists" : `with the keys ${quote(usedKeys(block).sort().join(", "))}`;
    warn(`content parts ${shape} are not known, and were kept as JSON text`);
  }
  return { type: "text", content: canonicalJson(block) };
}

function reasoningIn(block: JsonObject): string {
  const said = [block.text, block.reasoning, block.summary].find((text) => typeof text === "string");
  return said ?? reasoningText(block);
}

function reasoningOf(message: JsonObject): Part[] {
  const content = message.reasoning_content ?? message.reasoning;
  return content ? [{ type: "reasoning", content: textOf(content) }] : [];
}

/** What OpenAI keeps beside `content`. */
function extraPartsOf({ refusal, audio, tool_calls: calls, function_call: legacyCall }: JsonObject): Part[] {
  const parts: Part[] = [];
  if (refusal) parts.push({ type: "text", content: textOf(refusal) });
  if (isObject(audio)) parts.push({ type: "text", content: textOf(audio.transcript) || "[audio]" });
  const called = mapList(calls, "tool_calls", (item) => {
    const call = object(item) as JsonObject;
    const key = ["function", "custom"].find((key) => call[key] != null);
    return key ? within(key, () => readCall(call.id, call[key])) : readCall(call.id, call);
  });
  if (legacyCall && called.length === 0) called.push(within("function_call", () => readCall(null, legacyCall)));
  return [...parts, ...called];
}

export function readCall(id: Json, value: Json): Call {
  const call = object(value) as JsonObject;
  const name = label(call.name);
  if (name === undefined) throw expected("name", "the tool's name", call.name);
  const given = call.arguments ?? call.input ?? call.args ?? "{}";
  return {
    type: "tool_call",
    id: label(id),
    name,
    arguments: typeof given === "string" ? given : canonicalJson(given),
  };
}

/** AutoGen answers several calls with one message, which lists each answer. */
function readToolMessage(message: JsonObject, index: number): Result[] {
  const answers = mapList(message.tool_responses, "tool_responses", (item) => object(item) as JsonObject);
  return (answers.length > 0 ? answers : [message]).map((answer) => readResult(answer, index));
}

function readResult(result: JsonObject, message: number): Result {
  return {
    kind: "result",
    message,
    callId: label(result.tool_call_id ?? result.tool_use_id),
    name: label(result.name),
    text: textOf(result.content),
    isError: result.is_error === true || result.status === "error",
  };
}
