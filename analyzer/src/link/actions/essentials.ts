// What makes one call the same as another.
import { isObject, type Json } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { shellCommandOf } from "./access.ts";

const REMARKS = new Set(["description", "explanation", "justification", "reason", "summary", "thought"]);

/** Its input, without what the model said about a command. The shell never sees that. */
export function essentialInput(event: Event): Json | undefined {
  const { input } = event;
  if (!isObject(input) || !Object.keys(input).some((key) => REMARKS.has(key)) || !shellCommandOf(event)) return input;
  return Object.fromEntries(Object.entries(input).filter(([key]) => !REMARKS.has(key)));
}

/** Durations, times of day, and the number that Codex gives each result. */
const PASSING =
  /(?<![\w.])\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|seconds)\b|duration\w{0,8}\W{1,3}[\d.]{1,20}|\d\d[:_]\d\d[:_]\d\d(?:[._]\d{1,9})?|Chunk ID: \w{1,40}/g;

/** Its output and error. A command that fails as it did before never takes quite as long. */
export function essentialResult(event: Event): (Json | undefined)[] {
  const result = [event.output, event.error];
  return event.status === "error" && shellCommandOf(event)
    ? result.map((part) => textOf(part).replace(PASSING, ""))
    : result;
}
