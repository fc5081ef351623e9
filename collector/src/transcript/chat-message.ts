// A provider's message as the steps of a transcript. Unlike a span, a file can be refused, so its faults are named.
import {
  blockParts,
  blocksOf,
  type CallPart,
  callPart,
  canonicalJson,
  contentText,
  isObject,
  type Json,
  type JsonObject,
  type MessagePart,
  messageParts,
  roleOf,
  usualMessage,
} from "@headwater/model";
import { expected, mapList, object, quote, within } from "../fields.ts";
import type { FileContext } from "../files/format.ts";
import { checkDepth } from "../limits.ts";
import { label, usedKeys } from "./loose-fields.ts";
import type { Call, Part, Result, Step } from "./transcript.ts";

/** A message with only these keys says nothing. With any other, its words may be somewhere that we do not look. */
const ENVELOPE_KEYS = new Set(["role", "name", "tool_call_id"]);

export function readMessage(value: Json, index: number, context: FileContext): Step[] {
  checkDepth(value, context.limits);
  const message = usualMessage(object(value) as JsonObject);
  const role = roleOf(message.role);
  if (!role) throw expected("role", "user, assistant, system, developer, tool or function", message.role);

  const held = messageParts(message);
  checkCalls(message, held);
  const read = held.map((part) => readPart(part, index, context));
  const results = read.filter((part) => "kind" in part);
  const parts = read.filter((part) => "type" in part);
  if (!("content" in message) && parts.length === 0 && Object.keys(message).some((key) => !ENVELOPE_KEYS.has(key))) {
    throw expected("content", "text or a list of parts", undefined);
  }

  const actor = label(message.name);
  if (role === "assistant")
    return [{ kind: "reply", message: index, actor, model: label(message.model), parts }, ...results];
  // Some frameworks give every other speaker the role of user, even one that calls tools.
  if (parts.some(isCall)) return [...results, { kind: "reply", message: index, actor, parts }];
  if (results.length > 0 && parts.length === 0) return results;
  const text = parts.flatMap((part) => (isCall(part) ? [] : part.content)).join("\n");
  return [...results, { kind: "input", message: index, role: role === "user" ? "person" : "system", actor, text }];
}

/** Names the place of a call or an answer that cannot be read. */
function checkCalls(message: JsonObject, parts: MessagePart[]): void {
  const calls = mapList(message.tool_calls, "tool_calls", (item) => {
    const call = object(item);
    const key = ["function", "custom"].find((key) => call[key] != null);
    return key ? within(key, () => checkCall(call[key])) : checkCall(call);
  });
  if (message.function_call && calls.length === 0) within("function_call", () => checkCall(message.function_call));
  if (roleOf(message.role) === "tool") mapList(message.tool_responses, "tool_responses", (item) => object(item));
  const isNameless = (part: MessagePart): part is CallPart => part.type === "call" && part.name === undefined;
  if (parts.some(isNameless))
    mapList(blocksOf(message), "content", (block) =>
      blockParts(block as Json)
        .filter(isNameless)
        .map(nameOf),
    );
}

function checkCall(call: unknown): void {
  const fields = object(call) as JsonObject;
  if (callPart(fields).name === undefined) throw expected("name", "the tool's name", fields.name);
}

function nameOf({ name }: CallPart): string {
  if (name === undefined) throw expected("name", "the tool's name", name);
  return name;
}

export function isCall(part: Part): part is Call {
  return part.type === "tool_call";
}

export function readBlocks(block: Json, index: number, context: FileContext): (Part | Result)[] {
  return blockParts(block).map((part) => readPart(part, index, context));
}

export function readCall(id: Json, value: Json): Call {
  checkCall(value);
  return toCall({ ...callPart(value as JsonObject), id: label(id) });
}

function readPart(part: MessagePart, message: number, { warn }: FileContext): Part | Result {
  switch (part.type) {
    case "call":
      return toCall(part);
    case "result":
      return {
        kind: "result",
        message,
        callId: part.id,
        name: part.name,
        text: contentText(part.output),
        isError: part.failed,
      };
    case "unknown":
      if (typeof part.block === "object" && part.block !== null)
        warn(`content parts ${shapeOf(part.block)} are not known, and were kept as JSON text`);
      return { type: "text", content: canonicalJson(part.block) };
    default:
      return { type: part.type === "reasoning" ? "reasoning" : "text", content: part.content };
  }
}

function toCall(call: CallPart): Call {
  const given = call.arguments ?? "{}";
  return {
    type: "tool_call",
    id: call.id,
    name: nameOf(call),
    arguments: typeof given === "string" ? given : canonicalJson(given),
  };
}

function shapeOf(block: JsonObject | Json[]): string {
  if (!isObject(block)) return "that are lists";
  return typeof block.type === "string"
    ? `of type ${quote(block.type)}`
    : `with the keys ${quote(usedKeys(block).sort().join(", "))}`;
}
