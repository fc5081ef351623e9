import { type EventKind, isObject, type Json } from "@headwater/model";
import type { Reading } from "./dialect.ts";
import { encoded, isMasked } from "./fields.ts";
import { readPrompt, readReply } from "./messages.ts";

/** Reads an input and an output that a dialect keeps under the same two keys, whatever the span is. */
export function readExchange(kind: EventKind | undefined, input: Json | undefined, output: Json | undefined): Reading {
  if (kind === "model") return { prompt: lazyPrompt(input), reply: readReply(output) };
  return { input: argumentsOf(encoded(input)), output: encoded(output) };
}

export function lazyPrompt(input: Json | undefined): Reading["prompt"] {
  const absent = input === undefined || input === null || isMasked(input);
  return absent ? undefined : () => readPrompt(input);
}

/** Decorators record a call as `{ args, kwargs }`. */
function argumentsOf(input: Json | undefined): Json | undefined {
  if (!isObject(input) || !Array.isArray(input.args) || !isObject(input.kwargs)) return input;
  const { args } = input;
  if (args.length === 0) return input.kwargs;
  if (Object.keys(input.kwargs).length > 0) return { args, ...input.kwargs };
  return args.length === 1 ? args[0] : args;
}
