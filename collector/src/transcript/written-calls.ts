// Agents without function calling write their calls in the reply, and are answered in the user's voice.
import { canonicalJson, contentText, isObject, type Json, unwrapJson } from "@headwater/model";
import { isCall } from "./chat-message.ts";
import { fieldsOf, label } from "./loose-fields.ts";
import type { Call, Reply, Result, Step } from "./transcript.ts";

/** As OpenHands and SWE-agent head a result. */
const RESULT_HEADING = /^\s*(?:EXECUTION RESULT of \[[^\]\n]{0,100}\]|OBSERVATION):\s*/;
const RESPONSE_TAG = /^\s*<tool_response>/;

export function toCall(name: string, given: Json | undefined, id?: string): Call {
  return { type: "tool_call", id, name, arguments: typeof given === "string" ? given : canonicalJson(given ?? {}) };
}

export function textIn({ parts }: Reply): string {
  return parts.flatMap((part) => (part.type === "text" ? part.content : [])).join("\n");
}

/** The name and the body of each `<tag=name>body</tag>`. A stop sequence may have cut the closing tag off. */
export function tagsIn(text: string, tag: string): [string, string][] {
  const [, ...pieces] = text.split(new RegExp(`<${tag}[= ]?([^<>]{0,200})>`));
  return pieces.flatMap((name, at) => (at % 2 === 0 ? [[name, pieces[at + 1].split(`</${tag}>`)[0]]] : []));
}

export function functionTagsIn(text: string): Call[] {
  return tagsIn(text, "function").map(([name, body]) => toCall(name, Object.fromEntries(tagsIn(body, "parameter"))));
}

/** One `{"name": …, "arguments": …}`, or a list of them. One that is not JSON, such as Python's, is kept as written. */
export function jsonCallsIn(text: string): Call[] {
  const value = unwrapJson(text.trim());
  if (typeof value === "string") {
    const name = /["']name["']: ?["']([\w.-]{1,100})["']/.exec(value)?.[1];
    return name === undefined ? [] : [toCall(name, value)];
  }
  return [value].flat().flatMap((item) => {
    const call = fieldsOf(fieldsOf(item).function ?? item);
    const name = label(call.name);
    return name === undefined ? [] : toCall(name, call.arguments ?? call.parameters);
  });
}

/**
 * Reads the calls that replies write in tags, and the results that answer them. Words about such tags are no call, so
 * where none is answered, the same list comes back.
 */
export function withWrittenCalls(steps: Step[]): Step[] {
  let isWaiting = false;
  let wasAnswered = false;
  const read = steps.flatMap((step): Step[] => {
    if (step.kind === "reply") {
      const calls = step.parts.some(isCall) ? [] : taggedCallsIn(textIn(step));
      isWaiting = calls.length > 0;
      return [isWaiting ? { ...step, parts: [...step.parts, ...calls] } : step];
    }
    const results = isWaiting ? resultsIn(step) : [];
    isWaiting = results.length > 0;
    wasAnswered ||= isWaiting;
    return isWaiting ? results : [step];
  });
  return wasAnswered ? read : steps;
}

function taggedCallsIn(text: string): Call[] {
  const said = text.split("</think>").at(-1) ?? "";
  if (said.includes("<function=")) return functionTagsIn(said).filter(({ name }) => /^[\w.-]+$/.test(name));
  return tagsIn(said, "tool_call").flatMap(([, body]) => jsonCallsIn(body));
}

function resultsIn(step: Exclude<Step, Reply>): Result[] {
  const { text, message = 0, time } = step;
  const result: Result = step.kind === "result" ? step : { kind: "result", message, time, text, isError: false };
  if (RESPONSE_TAG.test(text)) return tagsIn(text, "tool_response").map(([, body]) => ({ ...result, ...answer(body) }));
  if (step.kind === "result") return [step];
  return RESULT_HEADING.test(text) ? [{ ...result, text: text.replace(RESULT_HEADING, "") }] : [];
}

/** Hermes wraps a result with its tool's name. */
function answer(body: string): Pick<Result, "name" | "text"> {
  const value = unwrapJson(body.trim());
  const isWrapped = isObject(value) && "name" in value && "content" in value;
  return isWrapped && Object.keys(value).every((key) => /^(?:name|content|tool_call_id)$/.test(key))
    ? { name: label(value.name), text: contentText(value.content) }
    : { text: body.trim() };
}
