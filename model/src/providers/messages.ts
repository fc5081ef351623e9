// The messages, requests and responses of the main providers. The shapes do not clash, so a list may mix them.
import { isObject, type Json, type JsonObject, unwrapJson } from "../plumbing/json.ts";
import { fieldsOf, label, usedKeys } from "../plumbing/loose-fields.ts";
import {
  blockParts,
  CALL_ITEM,
  type CallPart,
  callIdOf,
  callPart,
  isBlock,
  isMarkedFailed,
  type MessagePart,
  OUTPUT_ITEM,
} from "./blocks.ts";
import { contentText } from "./content.ts";

export type MessageRole = "system" | "user" | "assistant" | "tool";

const ROLES = new Map<unknown, MessageRole>([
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

export function roleOf(role: Json | undefined): MessageRole | undefined {
  return ROLES.get(role) ?? ROLES.get(label(role)?.trim().toLowerCase());
}

/** A LangChain message's `type`, or the name of its class. */
const LANGCHAIN_KIND = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i;

/** Respells the messages of Gemini, LangChain and Responses with a `role` and a `content`. Any other stays as it is. */
export function usualMessage(message: JsonObject, unsaidRole: MessageRole = "user"): JsonObject {
  const { role, type, parts, content } = message;
  if (isModelItem(message)) return { role: "assistant", content: [message] };
  if (!role && typeof type === "string" && OUTPUT_ITEM.test(type)) return { role: "tool", content: [message] };
  // Where a message has both, `content` repeats only the text of its parts.
  if (Array.isArray(parts) && (parts.length > 0 || content == null) && !Array.isArray(content)) {
    if (role) return { ...message, content: parts };
    // Gemini lets the role go unsaid.
    if (usedKeys(message).length === 1) return { role: unsaidRole, content: parts };
  }
  return "role" in message ? message : (langChainMessage(message) ?? message);
}

/** Responses lists a reply's reasoning and each of its calls as items of their own. */
export function isModelItem(value: Json): boolean {
  const { role, type } = fieldsOf(value);
  return !role && typeof type === "string" && (type === "reasoning" || CALL_ITEM.test(type));
}

/** As `dumpd` or `toJSON`, `messages_to_dict` and `model_dump` write it. */
function langChainMessage(message: JsonObject): JsonObject | undefined {
  const isSerialized = "lc" in message && Array.isArray(message.id);
  const name = isSerialized ? (message.id as Json[]).at(-1) : message.type;
  const kind = typeof name === "string" ? LANGCHAIN_KIND.exec(name)?.[1] : undefined;
  const fields = [message, message.kwargs, message.data].filter(isObject).find((holder) => "content" in holder);
  if (!kind || !fields) return undefined;
  // A call whose arguments did not parse is listed apart. Older versions keep calls only as the provider sent them.
  const calls = [fields.tool_calls, fields.invalid_tool_calls].flat().filter((call) => fieldsOf(call).name);
  const sent = fieldsOf(fields.additional_kwargs);
  const { model_name, model } = fieldsOf(fields.response_metadata);
  return {
    role: kind,
    model: model_name ?? model,
    ...sent,
    ...fields,
    tool_calls: calls.length > 0 ? calls : sent.tool_calls,
  };
}

/** Whether it is a message, or a block that stands for one, rather than someone's own data. */
export function isMessage(value: JsonObject): boolean {
  return (
    "role" in value || "parts" in value || "tool_calls" in value || "role" in usualMessage(value) || isBlock(value)
  );
}

export function blocksOf({ content }: JsonObject): Json[] {
  if (content == null || content === "") return [];
  return Array.isArray(content) ? content : [content];
}

/** All that a message holds, once `usualMessage` has respelled it. */
export function messageParts(message: JsonObject): MessagePart[] {
  const { content, reasoning_content, reasoning, refusal, audio } = message;
  const own =
    typeof content === "string" && content !== "" ? blockParts(content) : blocksOf(message).flatMap(blockParts);
  if (roleOf(message.role) === "tool" && !listsResults(message, own)) return answersIn(message);
  const calls = callsBeside(message);
  // LangChain lists a call both in the content and beside it.
  const listed = calls.length > 0 ? new Set(calls.map(({ id }) => id)) : undefined;
  const parts = listed ? own.filter((part) => !(part.type === "call" && part.id && listed.has(part.id))) : own;
  const thought = reasoning_content ?? reasoning;
  if (thought) parts.unshift({ type: "reasoning", content: contentText(thought) });
  if (refusal) parts.push({ type: "text", content: contentText(refusal) });
  if (isObject(audio)) parts.push({ type: "text", content: contentText(audio.transcript) || "[audio]" });
  return listed ? parts.concat(calls) : parts;
}

/** Whether a tool message holds blocks that each name their call, rather than one tool's own data. */
function listsResults(message: JsonObject, parts: MessagePart[]): boolean {
  const id = label(message.tool_call_id);
  if (id !== undefined) return parts.some((part) => part.type === "result" && part.id === id);
  const isVercels = (block: Json): boolean => label(fieldsOf(block).type)?.startsWith("tool-") === true;
  return parts.some(({ type }) => type === "result") || blocksOf(message).some(isVercels);
}

/** AutoGen answers several calls with one message, which lists each answer. */
function answersIn(message: JsonObject): MessagePart[] {
  const listed = listOf(message.tool_responses).filter(isObject);
  return (listed.length > 0 ? listed : [message]).map((answer) => ({
    type: "result",
    id: callIdOf(answer),
    name: label(answer.name),
    output: answer.content,
    failed: isMarkedFailed(answer),
  }));
}

/** The calls that OpenAI keeps beside `content`. */
function callsBeside({ tool_calls, additional_kwargs, function_call }: JsonObject): CallPart[] {
  if (!(tool_calls || additional_kwargs || function_call)) return [];
  const lists = [listOf(tool_calls), listOf(fieldsOf(additional_kwargs).tool_calls), [function_call]];
  return (lists.find((calls) => calls.length > 0) ?? []).filter(isObject).map(callPart);
}

/** Where a whole request keeps what the model was sent. */
export function openRequest(request: JsonObject): { system?: Json; messages?: Json } {
  const settings = { ...fieldsOf(unwrapJson(request.config)), ...request };
  return {
    system: settings.system ?? settings.instructions ?? settings.system_instruction ?? settings.systemInstruction,
    messages: request.messages ?? request.contents ?? request.input ?? request.prompt ?? request.prompts,
  };
}

/** The message or the items in a whole response. Of several choices, an agent goes on with the first. */
export function openResponse(response: Json): Json | Json[] {
  if (!isObject(response) || "role" in response) return response;
  if (response.object === "response") return listOf(response.output);
  const [first] = listOf(response.choices ?? response.candidates ?? response.generations).flat();
  const choice = isObject(first) ? first : response;
  const held = [choice.message, choice.content, fieldsOf(unwrapJson(choice.output)).message].find(
    (message) => isObject(message) && isMessage(message),
  );
  if (isObject(held) && response.automatic_function_calling_history) return withCallsRun(response, held);
  return held ?? (isObject(first) ? { role: "assistant", content: first.text ?? "" } : response);
}

/** Gemini's SDK runs functions itself, and lists them after the messages that it was given. */
function withCallsRun(response: JsonObject, answer: JsonObject): Json[] {
  const history = listOf(response.automatic_function_calling_history).filter(isObject);
  const holds = (message: JsonObject, kind: MessagePart["type"]): boolean =>
    messageParts(usualMessage(message)).some(({ type }) => type === kind);
  const run = history.slice(
    history.findLastIndex((message) => message.role === "user" && !holds(message, "result")) + 1,
  );
  // The answer of a stream repeats the calls.
  const parts =
    run.length > 0 && holds(answer, "text")
      ? listOf(answer.parts).filter((part) => blockParts(part)[0]?.type !== "call")
      : answer.parts;
  return [
    ...run.map((message) => (message.role === "user" ? { ...message, role: "tool" } : message)),
    { ...answer, parts },
  ];
}

/** Instrumentations may write a list as JSON text. */
function listOf(value: Json | undefined): Json[] {
  const items = unwrapJson(value ?? null);
  return Array.isArray(items) ? items : [];
}
