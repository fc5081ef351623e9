import { isObject, type Json, type JsonObject } from "@headwater/model";
import { asList, flatMap } from "../../common/collections.ts";
import { list, object, payload, text } from "./fields.ts";
import { addCall, addPart, isPart, joinText } from "./message-parts.ts";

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
 * Reads what a model was sent: a list of messages, a whole request, or plain text. Instrumentations often pass
 * a provider's own shapes through whatever their dialect says, so this takes those of the main providers alike.
 */
export function readPrompt(value: Json | undefined): Message[] {
  const request = payload(value);
  if (!isObject(request) || isMessage(request)) return readMessages(splitSpeakers(request));
  const settings = { ...object(request.config), ...request };
  const system = settings.system ?? settings.instructions ?? settings.system_instruction ?? settings.systemInstruction;
  return [
    ...readMessages(system, "system").map((message): Message => ({ ...message, role: "system" })),
    ...readMessages(request.messages ?? request.contents ?? request.input ?? request.prompt ?? request.prompts),
  ];
}

export function readMessages(value: Json | undefined, defaultRole: Message["role"] = "user"): Message[] {
  const messages: Message[] = [];
  const called = new Set<unknown>();
  // LangChain sends a batch: a list of lists.
  for (const item of itemsOf(payload(value) ?? [])) {
    const message = readMessage(item, defaultRole, called);
    if (!message) continue;
    for (const call of message.calls) called.add(call.name);
    // OpenAI's Responses API lists each call of one reply as an item of its own.
    const previous = messages.at(-1);
    const goesOn = previous?.role === "assistant" && message.calls.length > 0 && message.text === "";
    if (goesOn) previous.calls = previous.calls.concat(message.calls);
    else messages.push(message);
  }
  return messages;
}

/** What a model answered, as one message: from its messages, a provider's whole response, or plain text. */
export function readReply(value: Json | undefined): Message | undefined {
  const messages = readTurns(value).filter((message) => message.role !== "user");
  if (messages.length === 0) return undefined;
  const [{ text, calls, results }] = messages;
  if (messages.length === 1) return { role: "assistant", name: undefined, text, calls, results };
  return {
    role: "assistant",
    text: joinText(messages.map((message) => message.text)),
    calls: messages.flatMap((message) => message.calls),
    results: messages.flatMap((message) => message.results),
  };
}

export function readTurns(value: Json | undefined): Message[] {
  const response = payload(value);
  if (response === undefined || response === null) return [];
  const items = flatMap(asList(response), openResponse);
  if (items.every((item) => isObject(item) && isMessage(item))) return readMessages(items, "assistant");
  // Plain text, or structured output.
  return readMessages({ role: "assistant", content: typeof value === "string" ? value : JSON.stringify(value) });
}

/** Of several choices, an agent goes on with the first. */
function openResponse(response: Json): Json | Json[] {
  if (!isObject(response) || "role" in response) return response;
  if (response.object === "response") return list(response.output);
  const [first] = list(response.choices ?? response.candidates ?? response.generations).flat();
  const choice = isObject(first) ? first : response;
  const held = [choice.message, choice.content, object(choice.output).message].find(
    (message) => isObject(message) && isMessage(message),
  );
  return held ?? (isObject(first) ? { role: "assistant", content: first.text ?? "" } : response);
}

const ROLES = new Map<unknown, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  // smolagents reports what its code printed as plain text.
  ["tool-response", "user"],
  ["tool-call", "assistant"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

function isMessage(value: JsonObject): boolean {
  const fields = openLangChain(value);
  return "role" in fields || "parts" in fields || "tool_calls" in fields || isPart(fields);
}

/** LangChain names a message's role in its class or its `type`, and may hold its fields one level down. */
export function openLangChain(message: JsonObject): JsonObject {
  const type = message.lc && Array.isArray(message.id) ? message.id.at(-1) : message.type;
  if (type === undefined) return message;
  const role = text(type)
    ?.replace(/Message(?:Chunk)?$/, "")
    .toLowerCase();
  if (!ROLES.has(role)) return message;
  const fields = [message.kwargs, message.data].find(isObject) ?? message;
  return "content" in fields ? { role: role as string, ...fields } : message;
}

function readMessage(value: Json, defaultRole: Message["role"], called: Set<unknown>): Message | undefined {
  const fields = isObject(value) ? openLangChain(value) : { content: value };
  const isBare = !("role" in fields) && (isPart(fields) || "text" in fields);
  const content = isBare ? fields : (fields.parts ?? fields.content);
  // Langfuse's LangChain handlers list tool definitions as messages, and give a result its tool's name as its role.
  if (isObject(content) && content.type === "function" && !fields.tool_call_id) return undefined;
  const namesTool = !ROLES.has(fields.role) && called.has(fields.role);
  const role = namesTool ? "tool" : (ROLES.get(text(fields.role)?.toLowerCase()) ?? defaultRole);
  const name = isBare ? undefined : text(namesTool ? fields.role : fields.name);
  const message: Message = { role, name, text: "", calls: [], results: [] };
  for (const part of asList(content)) addPart(message, part);
  for (const call of callsOf(fields)) if (isObject(call)) addCall(message, call);

  if (isBare && message.calls.length > 0) message.role = "assistant";
  if (role === "tool" && message.results.length === 0) {
    const output = payload(message.text || content) ?? null;
    message.results.push({ id: text(fields.tool_call_id), name, output, failed: fields.status === "error" });
    message.text = "";
  }
  return isBare && message.text === "" && message.calls.length + message.results.length === 0 ? undefined : message;
}

function itemsOf(value: Json): Json[] {
  const items = asList(value);
  return items.some(Array.isArray) ? items.flat() : items;
}

function callsOf(message: JsonObject): Json[] {
  const { tool_calls, function_call } = message;
  if (!(tool_calls || function_call || message.additional_kwargs)) return [];
  const lists = [list(tool_calls), list(object(message.additional_kwargs).tool_calls)];
  return lists.find((calls) => calls.length > 0) ?? ("role" in message && function_call ? [function_call] : []);
}

const SPEAKER = /^(system|developer|user|human|assistant|ai|tool): /im;

/** Some instrumentations write a chat as one text, with `role: ` before each message. */
function splitSpeakers(prompt: Json | undefined): Json | undefined {
  if (typeof prompt !== "string" || prompt.search(SPEAKER) !== 0) return prompt;
  const pieces = prompt.split(SPEAKER);
  return pieces.flatMap((role, at) => (at % 2 === 1 ? { role, content: pieces[at + 1].trim() } : []));
}
