import { type EventKind, isObject, type Json } from "@headwater/model";
import type { Reading } from "./dialect.ts";
import { encoded, payload, text } from "./fields.ts";
import { openLangChain, readPrompt, readReply } from "./messages.ts";

/** Reads an input and an output that a dialect keeps under the same two keys, whatever the span is. */
export function readExchange(kind: EventKind | undefined, input: Json | undefined, output: Json | undefined): Reading {
  if (kind === "model") return { prompt: lazyPrompt(input), reply: readReply(output) };
  return { input: argumentsOf(encoded(input)), ...readToolOutput(encoded(output)) };
}

export function lazyPrompt(input: Json | undefined): Reading["prompt"] {
  // Text is parsed later, so a mask is told by its first characters.
  const absent = input === null || payload(typeof input === "string" ? input.slice(0, 20) : input) === undefined;
  return absent ? undefined : () => readPrompt(input);
}

/** A LangChain tool returns a whole message, which holds the call's id and how it ended. */
function readToolOutput(output: Json | undefined): Reading {
  const message = isObject(output) ? openLangChain(output) : {};
  if (message.role !== "tool") return { output };
  return {
    output: payload(message.content),
    callId: text(message.tool_call_id),
    status: message.status === "error" ? "error" : undefined,
  };
}

/** Decorators record a call as `{ args, kwargs }`. */
function argumentsOf(input: Json | undefined): Json | undefined {
  if (!isObject(input) || !Array.isArray(input.args) || !isObject(input.kwargs)) return input;
  const { args } = input;
  if (args.length === 0) return input.kwargs;
  if (Object.keys(input.kwargs).length > 0) return { args, ...input.kwargs };
  return args.length === 1 ? args[0] : args;
}
