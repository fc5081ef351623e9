// An export may hold only the root span of each trace. Its input and output then tell the conversation.

import { ATTR, fieldsOf, isObject, type Json, openResponse, responseUsage, usualMessage } from "@headwater/model";
import { asList } from "../../common/collections.ts";
import type { Reading } from "../dialects/dialect.ts";
import { text } from "../dialects/fields.ts";
import { type Message, readMessages, readPrompt, readTurns } from "../dialects/messages.ts";
import { usageFrom } from "../dialects/usage.ts";
import type { Event } from "../event.ts";

/** One model call, as far as a wrapper tells of it. */
export type Turn = Pick<Reading, "reply" | "prompt" | "model" | "usage">;

export function isRootWithMessages({ span, input, output }: Event): boolean {
  if (span.parentSpanId !== "" || ATTR.kind in span.attributes) return false;
  return Array.isArray(fieldsOf(input).messages) || listedIn(output).some(isSaid);
}

/** The replies after the last request are the trace's own. What precedes them is history, and was paid for earlier. */
export function readRootMessages({ input, output }: Event): { request?: string; turns: Turn[] } {
  const items = listedIn(output).filter(isSaid);
  const start = items.findLastIndex((item) => readTurns(item).some(asks)) + 1;
  const history = start > 0 ? readMessages(items.slice(0, start)) : readPrompt(input);
  const turns: Turn[] = [];
  for (const item of items.slice(start)) {
    for (const message of readTurns(item)) {
      const last = turns.at(-1)?.reply;
      if (message.role !== "assistant") last?.results.push(...message.results);
      // The Responses API lists each call of one reply as an item of its own.
      else if (last && last.results.length === 0 && message.text === "") last.calls = last.calls.concat(message.calls);
      else {
        const model = text(usualMessage(fieldsOf(item)).model);
        turns.push({ reply: message, model, usage: usageFrom(responseUsage(item)) });
      }
    }
  }
  if (turns.length > 0 && history.length > 0) turns[0].prompt = () => history;
  return { request: history.findLast(asks)?.text, turns };
}

const listedIn = (output: Json | undefined): Json[] => asList(fieldsOf(output).messages ?? output ?? []);

const asks = ({ role, text, results }: Message): boolean => role === "user" && text !== "" && results.length === 0;

/** A message, or a provider's response. A program's own record may have a `role` too. */
function isSaid(item: Json): boolean {
  return asList(openResponse(item)).some((held) => {
    const message = isObject(held) ? usualMessage(held) : {};
    return "role" in message && ("content" in message || "tool_calls" in message);
  });
}
