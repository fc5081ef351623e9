import { isObject, type Json, roleOf, usualMessage } from "@headwater/model";
import type { Reading } from "./dialect.ts";
import { payload, text } from "./fields.ts";

/** Takes LangChain's wrappings off a call's input and output, whichever dialect recorded them. */
export function unwrapLangChain(reading: Reading): void {
  if (reading.input !== undefined) reading.input = withoutCallbackFields(reading.input, "inputs", "input_str");
  if (reading.kind !== "tool" && reading.kind !== undefined) return;
  if (reading.output !== undefined) reading.output = withoutCallbackFields(reading.output, "outputs", "output");
  // A tool returns a whole message, which holds the call's id and how it ended. Its span may be unmarked.
  // LangChain.js holds it under `output`.
  const held = isObject(reading.output) && isObject(reading.output.output) ? reading.output.output : reading.output;
  const message = isObject(held) && !("call_id" in held) ? usualMessage(held) : {};
  if (roleOf(message.role) !== "tool") return;
  reading.output = payload(message.content);
  reading.callId ??= text(message.tool_call_id);
  if (message.status === "error") reading.status = "error";
}

/** An instrumentation may record all that LangChain's callback was given, beside `kwargs`. */
function withoutCallbackFields(value: Json, ...keys: string[]): Json | undefined {
  if (!isObject(value) || !isObject(value.kwargs)) return value;
  return payload(keys.map((key) => value[key]).find((held) => held != null)) ?? value;
}
