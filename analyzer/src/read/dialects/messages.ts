import {
  blockParts,
  isBlock,
  isMessage,
  isObject,
  type Json,
  type MessagePart,
  messageParts,
  openRequest,
  openResponse,
  roleOf,
  sameJson,
  usualMessage,
} from "@headwater/model";
import { asList, flatMap, plus } from "../../common/collections.ts";
import { payload, text, words } from "./fields.ts";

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
  const { system, messages } = openRequest(request);
  return [
    ...readMessages(system, "system").map((message): Message => ({ ...message, role: "system" })),
    ...readMessages(messages),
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
    if (goesOn) {
      previous.calls = previous.calls.concat(message.calls);
      previous.results = previous.results.concat(message.results);
    } else messages.push(message);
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

/** smolagents reports what its code printed as plain text. */
const CODE_ROLES = new Map<unknown, Message["role"]>([
  ["tool-response", "user"],
  ["tool-call", "assistant"],
]);

function readMessage(value: Json, defaultRole: Message["role"], called: Set<unknown>): Message | undefined {
  const given = isObject(value) ? value : { content: value };
  const fields = usualMessage(given, defaultRole);
  const isBare = !("role" in given) && (isBlock(given) || ("text" in given && !("role" in fields)));
  const content = fields.content ?? fields.parts ?? null;
  // Langfuse's LangChain handlers list tool definitions as messages, and give a result its tool's name as its role.
  if (isObject(content) && content.type === "function" && !fields.tool_call_id) return undefined;
  const stated = roleOf(fields.role) ?? CODE_ROLES.get(fields.role);
  const namesTool = !stated && called.has(fields.role);
  const role = namesTool ? "tool" : (stated ?? defaultRole);
  const name = isBare ? undefined : text(namesTool ? fields.role : fields.name);
  const message: Message = { role, name, text: "", calls: [], results: [] };
  const isAsGiven = content === fields.content && !namesTool && (stated || role !== "tool");
  const parts = isBare
    ? blockParts(given)
    : messageParts(isAsGiven ? fields : { ...fields, role, content, name: name ?? null });
  for (const part of parts) addPart(message, part);

  if (!isBare) return message;
  if (message.calls.length > 0) message.role = "assistant";
  return message.text === "" && message.calls.length + message.results.length === 0 ? undefined : message;
}

/** Private reasoning and media say nothing. */
function addPart(message: Message, part: MessagePart): void {
  if (part.type === "call")
    addCall(message, { id: part.id, name: part.name ?? "tool", arguments: payload(part.arguments) });
  else if (part.type === "result")
    message.results.push({ id: part.id, name: part.name, output: outputOf(part.output), failed: part.failed });
  else {
    const more = words(
      part.type === "text" ? part.content : part.type === "unknown" ? looseText(part.block) : undefined,
    );
    if (more) message.text = message.text ? `${message.text}\n${more}` : more;
  }
}

function looseText(block: Json): Json | undefined {
  return isObject(block) ? (text(block.text) ?? text(block.content)) : block;
}

/** Some instrumentations list a call twice. */
function addCall(message: Message, call: ToolCall): void {
  const isSame = ({ id, name, arguments: given }: ToolCall): boolean =>
    id === call.id && name === call.name && sameJson(given, call.arguments);
  if (!call.id || !message.calls.some(isSame)) message.calls = plus(message.calls, call);
}

/** Blocks of text are opened. A list of strings or of records is the tool's own data. */
export function outputOf(output: Json | undefined): Json {
  const [only] = Array.isArray(output) && output.length === 1 ? output : [];
  const given = payload(typeof only === "string" ? only : output) ?? null;
  if (!Array.isArray(given) || !given.some((item) => isObject(item) && item.type !== undefined)) return given;
  const parts = flatMap(given, blockParts);
  const texts = parts.map((part) => (part.type === "text" || part.type === "media" ? part.content : undefined));
  return texts.includes(undefined) ? given : (payload(joinText(texts)) ?? null);
}

export function joinText(pieces: (string | undefined)[]): string {
  return pieces.filter(Boolean).join("\n");
}

function itemsOf(value: Json): Json[] {
  const items = asList(value);
  return items.some(Array.isArray) ? items.flat() : items;
}

const SPEAKER = /^(system|developer|user|human|assistant|ai|tool): /im;

/** Some instrumentations write a chat as one text, with `role: ` before each message. */
function splitSpeakers(prompt: Json | undefined): Json | undefined {
  if (typeof prompt !== "string" || prompt.search(SPEAKER) !== 0) return prompt;
  const pieces = prompt.split(SPEAKER);
  return pieces.flatMap((role, at) => (at % 2 === 1 ? { role, content: pieces[at + 1].trim() } : []));
}
