import { GEN_AI, isObject, type Json, type JsonObject, type TraceRecord } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { readExchange } from "./exchange.ts";
import { list, payload, text } from "./fields.ts";
import { genAi, speaksGenAi } from "./gen-ai.ts";
import { readMessages, readReply } from "./messages.ts";

/** What follows `gen_ai.` in the name of an event that holds one message, in the order of a turn. */
export const MESSAGE_EVENTS = ["system.message", "user.message", "assistant.message", "tool.message", "choice"];

/**
 * GenAI before version 1.37: no operation name, and content in one event for each message, or in one text each
 * way. It comes after the dialects that state a kind.
 */
export const genAiEvents: Dialect = (span, known) => {
  const { attributes, events } = span;
  const inEvents = events.filter(({ name }) => name.startsWith("gen_ai."));
  if (inEvents.length === 0 && !speaksGenAi(attributes)) return undefined;
  const callsModel = !attributes[GEN_AI.operation] && attributes[GEN_AI.requestModel] && known.provider;
  const kind = known.kind ?? (callsModel ? "model" : undefined);
  if (inEvents.length === 0 && (attributes["gen_ai.prompt"] ?? attributes["gen_ai.completion"]) === undefined)
    return { kind };
  const all: JsonObject = Object.fromEntries(inEvents.flatMap((event) => Object.entries(event.attributes)));
  const { prompt, reply } = (all[GEN_AI.inputMessages] ?? all[GEN_AI.outputMessages]) ? readDetails(span, all) : NONE;
  const exchange = readExchange(
    kind,
    attributes["gen_ai.prompt"] ?? all["gen_ai.prompt"],
    attributes["gen_ai.completion"] ?? all["gen_ai.completion"],
  );
  if (kind === "tool") return { ...exchange, ...readToolEvents(inEvents) };
  const messages = readMessageEvents(inEvents);
  return {
    kind,
    ...exchange,
    prompt: prompt ?? messages.prompt ?? exchange.prompt,
    reply: reply ?? messages.reply ?? exchange.reply,
    finishReason: messages.finishReason,
  };
};

const NONE: Reading = {};

/** Today's keys, on span events instead of the span. */
function readDetails(span: TraceRecord, attributes: JsonObject): Reading {
  return genAi({ ...span, attributes }, {}) ?? NONE;
}

type Events = Pick<TraceRecord["events"][number], "name" | "attributes">[];

export function readMessageEvents(events: Events): Reading {
  const sent = events.filter(({ name }) => /^gen_ai\.\w+\.message$/.test(name));
  const choice = fieldsOf(events, "gen_ai.choice");
  const message = payload(choice?.message);
  const answer = isObject(message) ? { tool_calls: choice?.tool_calls ?? null, ...message } : { content: message };
  const reply = readReply({ ...answer, role: "assistant" } as JsonObject);
  const messages = (): Json[] =>
    sent.map(({ name, attributes }) => {
      const fields = openEvent(attributes);
      const content = list(fields.content).length > 0 ? payload(fields.content) : fields.content;
      return { role: name.split(".")[1], tool_call_id: fields.id ?? null, ...fields, content: content ?? null };
    });
  return {
    // With content turned off, the events still come, and hold roles and ids alone.
    prompt: sent.some(({ attributes }) => openEvent(attributes).content) ? () => readMessages(messages()) : undefined,
    reply: reply?.text || reply?.calls.length ? reply : undefined,
    finishReason: text(choice?.finish_reason),
  };
}

function readToolEvents(events: Events): Reading {
  const [call, result] = [fieldsOf(events, "gen_ai.tool.message"), fieldsOf(events, "gen_ai.choice")];
  return call || result ? { input: payload(call?.content), output: payload(result?.message) } : NONE;
}

function fieldsOf(events: Events, name: string): JsonObject | undefined {
  const event = events.find((candidate) => candidate.name === name);
  return event && openEvent(event.attributes);
}

/** A span event has no body, so some emitters put the body's JSON in one attribute. */
function openEvent(attributes: JsonObject): JsonObject {
  const body = payload(attributes["gen_ai.event.content"]);
  return isObject(body) ? body : attributes;
}
