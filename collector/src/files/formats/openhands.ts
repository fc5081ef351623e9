import { contentText, isObject, type Json, type JsonObject, readUsage } from "@headwater/model";
import { countOf, fieldsOf, label, objectsOf, scoreOf } from "../../transcript/loose-fields.ts";
import { OpenHandsThread } from "../../transcript/openhands-thread.ts";
import { totalOf } from "../../transcript/steps.ts";
import type { Transcript, Usage } from "../../transcript/transcript.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

const EVENT_LISTS = ["history", "events", "items", "trajectory"];

/** A file lists one conversation's events, or holds a list for each run of an evaluation, whose `instance` is never read. */
export const openHands = transcriptFormat({
  name: "openhands",
  description: "OpenHands events",
  whole: false,
  marks: (item) => isEvent(item) || eventsIn(item).length > 0,

  read(documents) {
    const items = mapItems(documents, (item) => item);
    if (!items.some(isEvent)) return items.map((run) => readRun(eventsIn(run), run));
    // The SDK keeps its counts in `base_state.json`, which may be given with the events.
    return [readRun(items.filter(isEvent), items.find((item) => "stats" in item) ?? {})];
  },
});

function isEvent(event: JsonObject): boolean {
  const { source, kind, action, observation } = event;
  if (!/^(?:user|agent|environment|hook)$/.test(label(source) ?? "") || !("timestamp" in event)) return false;
  return typeof action === "string"
    ? "args" in event
    : typeof observation === "string"
      ? "extras" in event
      : /Event$|^Condensation|Observation$/.test(label(kind) ?? "");
}

/** The earliest versions list pairs of an action and its observation. */
function eventsIn(run: JsonObject): JsonObject[] {
  return EVENT_LISTS.flatMap((key) => (Array.isArray(run[key]) ? objectsOf(run[key].flat()).filter(isEvent) : []));
}

function readRun(events: JsonObject[], about: JsonObject): Transcript {
  const update = events.findLast(({ key }) => key === "stats" || key === "full_state");
  const stats = fieldsOf(about.stats ?? fieldsOf(update?.value).stats ?? update?.value);
  const meters = [about.metrics, ...Object.values(fieldsOf(stats.usage_to_metrics ?? stats.service_to_metrics))].filter(
    isObject,
  );
  const thread = new OpenHandsThread(new Map(meters.flatMap(callsOf)));
  for (const [index, event] of events.entries()) thread.read(event, index);

  const score = scoreOf(fieldsOf(about.report ?? fieldsOf(about.test_result).report).resolved ?? about.resolved);
  const spent = meters.length > 0 ? meters : objectsOf(events.map(({ llm_metrics }) => llm_metrics)).slice(-1);
  const [{ id = null, timestamp = null } = {}] = events;
  return {
    content: ["openhands", id, timestamp, about.instance_id ?? null],
    grows: true,
    actor: "OpenHands",
    task: label(about.instance_id),
    model: label(fieldsOf(fieldsOf(about.agent).llm).model),
    score,
    failed: score === 0 || thread.failed || contentText(about.error) !== "",
    directory: label(fieldsOf(about.workspace).working_dir) ?? thread.directory,
    totals: totalOf(spent.map(accumulated)),
    // Counts may come after the last event.
    lastMessage: events.length - (meters.length > 0 ? 0.5 : 1),
    steps: thread.steps,
  };
}

function accumulated({ accumulated_token_usage: tokens, accumulated_cost: cost }: JsonObject): Usage {
  const usage = readUsage(tokens);
  return { ...(usage.input ? usage : {}), costUsd: countOf(cost) || undefined };
}

/** By response id. Costs name no response, so they count only if there is one for each. */
function callsOf({ token_usages, costs }: JsonObject): [Json, { model?: string; usage: Usage }][] {
  const [calls, paid] = [objectsOf(token_usages), objectsOf(costs)];
  return calls.map((call, at) => {
    const costUsd = paid.length === calls.length ? countOf(paid[at].cost) : undefined;
    return [call.response_id, { model: label(call.model), usage: { ...readUsage(call), costUsd } }];
  });
}
