import { contentText, InputError, isObject, type Json, type JsonObject, readUsage } from "@headwater/model";
import { mapList, object } from "../../fields.ts";
import { readMessage } from "../../transcript/chat-message.ts";
import { countOf, fieldsOf, label, objectsOf, scoreOf, timeOf } from "../../transcript/loose-fields.ts";
import { failedCall, totalOf } from "../../transcript/steps.ts";
import type { Reply, Step, Transcript, Usage } from "../../transcript/transcript.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

/** Correct, partly correct, incorrect and no answer. */
const GRADES = new Map<Json | undefined, number>(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));
const ATTACHMENT = "attachment://";

/** A sample's `target` and `metadata`, and what a scorer was sent or said, hold the expected answers. They are never read. */
export const inspect = transcriptFormat({
  name: "inspect",
  description: "Inspect logs in JSON",
  whole: true,
  marks: (log) => isSample(log) || ("version" in log && "task" in fieldsOf(log.eval)),
  read: (documents, context) =>
    mapItems(documents, (log) => {
      if (isSample(log)) return readSample(log, {}, context);
      if (!log.samples) throw new InputError("this Inspect log has only its header, and no samples");
      return mapList(log.samples, "samples", (sample) =>
        readSample(object(sample) as JsonObject, fieldsOf(log.eval), context),
      );
    }).flat(),
});

/** An unpacked `.eval` has a file for each. */
function isSample(item: JsonObject): boolean {
  return ["epoch", "target", "messages", "events"].every((key) => key in item);
}

function readSample(sample: JsonObject, about: JsonObject, context: FileContext): Transcript {
  const events = agentEvents(objectsOf(sample.events ?? fieldsOf(sample.transcript).events));
  const calls = events.filter(({ event, error }) => event === "model" && !error);
  const messages = withAttachments(sample.messages ?? [], fieldsOf(sample.attachments));
  const task = objectsOf(messages).findIndex(({ role }) => role === "user");
  const steps = mapList(messages, "messages", (item, at) => {
    const turn = object(item) as JsonObject;
    // A solver urges the model on in the user's voice.
    const isSolvers = turn.role === "user" && !turn.source && at > task;
    return readTurn(isSolvers ? { ...turn, role: "system" } : turn, at, context);
  }).flat();

  const replies = steps.filter((step) => step.kind === "reply");
  const unlisted = matchCalls(replies, calls);
  const tools = new Map(events.filter(({ event }) => event === "tool").map((tool) => [label(tool.id), tool]));
  for (const step of steps) if (step.kind === "result") step.time = timeOf(tools.get(step.callId)?.completed);
  if (steps[0]) steps[0].time ??= timeOf(events[0]?.timestamp);
  const last = events.findLast(({ event }) => event === "model");
  if (last?.error) steps.push(failedCall(contentText(last.error), { message: steps.length, time: endOf(last) }));
  if (unlisted > 0)
    context.warn("a sample's messages leave out some model calls, such as a sub-agent's; only their tokens are read");

  const [first] = Object.values(fieldsOf(sample.scores));
  const { value } = fieldsOf(first ?? sample.score);
  const score = GRADES.get(value) ?? scoreOf(value);
  const spent =
    calls.length > 0 ? calls.map(({ output }) => fieldsOf(output).usage) : Object.values(fieldsOf(sample.model_usage));
  return {
    content: ["inspect", about.run_id ?? null, sample.id ?? null, sample.epoch ?? null, messages],
    task: [about.task, sample.id].flatMap((part) => label(part) ?? []).join(" "),
    model: label(about.model),
    score,
    failed: score === 0 || isObject(sample.error),
    totals: calls.length === 0 || unlisted > 0 ? totalOf(spent.map(usageOf)) : undefined,
    steps,
  };
}

/** Those before the scoring. */
function agentEvents(events: JsonObject[]): JsonObject[] {
  const scorers = events.findIndex(({ type }) => type === "scorers");
  const scoring = scorers < 0 ? events.findIndex(({ type }) => type === "scorer") : scorers;
  return scoring < 0 ? events : events.slice(0, scoring);
}

/** Long texts are kept once, apart from the messages. */
function withAttachments(value: Json, attachments: JsonObject): Json {
  if (typeof value === "string")
    return (value.startsWith(ATTACHMENT) && label(attachments[value.slice(ATTACHMENT.length)])) || value;
  if (Array.isArray(value)) return value.map((item) => withAttachments(item, attachments));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withAttachments(item, attachments)]));
}

function readTurn(turn: JsonObject, message: number, context: FileContext): Step[] {
  const { role, source, content = "", error } = turn;
  if (role === "tool") {
    const text = contentText(fieldsOf(error).message ?? content);
    return [
      { kind: "result", message, callId: label(turn.tool_call_id), name: label(turn.function), text, isError: !!error },
    ];
  }
  const calls = objectsOf(turn.tool_calls).map(({ function: name, ...call }) => ({ ...call, name }));
  // A sample's input may hold answers as examples.
  return readMessage({ role, content, tool_calls: calls }, message, context).map((step) =>
    step.kind === "reply" ? { ...step, id: label(turn.id), scripted: source === "input" } : step,
  );
}

/** Gives each reply the time and tokens of its call. One that a solver rewrote has a new id, and takes the next call. */
function matchCalls(replies: Reply[], calls: JsonObject[]): number {
  const idOf = ({ output }: JsonObject) => label(fieldsOf(objectsOf(fieldsOf(output).choices)[0]?.message).id);
  const places = new Map(calls.map((call, at) => [idOf(call), at]));
  const named = new Set(replies.map(({ id }) => id).filter(Boolean));
  const matched = new Set<JsonObject>();
  let next = 0;
  for (const reply of replies) {
    const own = reply.id === undefined ? undefined : places.get(reply.id);
    const at = own ?? next;
    const call = calls[at];
    reply.id = undefined;
    if (!call || reply.scripted || matched.has(call) || (own === undefined && named.has(idOf(call)))) continue;
    matched.add(call);
    next = at + 1;
    Object.assign(reply, { model: label(call.model), time: endOf(call), usage: usageOf(fieldsOf(call.output).usage) });
  }
  return calls.length - matched.size;
}

function endOf({ completed, timestamp }: JsonObject): bigint | undefined {
  return timeOf(completed ?? timestamp);
}

function usageOf(usage: Json | undefined): Usage {
  const { input_tokens_cache_read: read, input_tokens_cache_write: written, total_cost, ...counts } = fieldsOf(usage);
  return { ...readUsage({ ...counts, cache_read: read, cache_write: written }), costUsd: countOf(total_cost) };
}
