import { blockParts, isObject, type Json, messageParts, type ResultPart, roleOf, usualMessage } from "@headwater/model";
import type { Reading } from "./dialect.ts";
import { payload } from "./fields.ts";
import { outputOf } from "./messages.ts";

/** Takes a framework's wrappings off a call's input and output, whichever dialect recorded them. */
export function unwrapCall(reading: Reading): void {
  if (reading.input !== undefined) reading.input = withoutCallbackFields(reading.input, "inputs", "input_str");
  // A tool's span may be unmarked.
  if (reading.kind !== "tool" && reading.kind !== undefined) return;
  if (reading.output !== undefined) reading.output = withoutCallbackFields(reading.output, "outputs", "output");
  const result = resultIn(reading);
  if (!result) return;
  reading.output = outputOf(result.output);
  reading.callId ??= result.id;
  if (result.failed) reading.status = "error";
}

/** A span may hold the whole message or block that the model is sent, with the call's id and how it ended. */
function resultIn({ output, name }: Reading): ResultPart | undefined {
  if (!isObject(output)) return undefined;
  // LangChain.js holds it under `output`.
  const held = isObject(output.output) ? output.output : output;
  const message = usualMessage(held);
  const isGeminis = name !== undefined && held.name === name && isObject(held.response);
  const block = isGeminis ? { functionResponse: held } : "toolUseId" in held ? { toolResult: held } : held;
  const parts = roleOf(message.role) === "tool" ? messageParts(message) : blockParts(block);
  const [result] = parts;
  if (parts.length !== 1 || result.type !== "result" || result.output === undefined) return undefined;
  return result;
}

/** An instrumentation may record all that LangChain's callback was given, beside `kwargs`. */
function withoutCallbackFields(value: Json, ...keys: string[]): Json | undefined {
  if (!isObject(value) || !isObject(value.kwargs)) return value;
  return payload(keys.map((key) => value[key]).find((held) => held != null)) ?? value;
}
