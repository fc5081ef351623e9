import { ATTR, type EventSource, oneLine, type RunEvent, type Usage } from "@headwater/model";
import { totalCost } from "../cost/price-calls.ts";
import { position } from "../dialects/fields.ts";
import { sumKnown } from "../numbers.ts";
import type { Event } from "./event.ts";
import { textOf } from "./payloads.ts";

const PREVIEW_LENGTH = 200;

export function toRunEvent(event: Event): RunEvent {
  const {
    id,
    kind,
    status,
    step,
    round,
    loop,
    attempt,
    actor,
    role,
    model,
    task,
    goal,
    tags,
    reads,
    writes,
    details,
    inferred,
  } = event;
  const speaks = kind === "model" || kind === "output";
  const calls = event.reply?.calls.map((call) => call.name).join(", ");
  const preview = textOf(speaks ? event.output : event.input) || (calls ? `asks for ${calls}` : "");
  return {
    id,
    kind,
    name: oneLine(event.name, PREVIEW_LENGTH),
    status,
    step,
    parent: event.parent?.id,
    round,
    loop,
    attempt,
    start: `${event.start}`,
    end: `${event.end}`,
    actor,
    role,
    model,
    task,
    goal,
    tags,
    preview: oneLine(preview, PREVIEW_LENGTH),
    resultPreview: speaks || event.output === undefined ? undefined : oneLine(textOf(event.output), PREVIEW_LENGTH),
    error: event.error && oneLine(event.error, PREVIEW_LENGTH),
    recovered: status === "error" ? event.recoveredBy !== undefined : undefined,
    effect: event.effect ? true : undefined,
    reads,
    writes,
    usage: kind === "model" || event.usage?.costUsd !== undefined ? usageOf([event]) : undefined,
    details,
    inferred,
    source: sourceOf(event),
  };
}

/** Wrappers repeat their children's tokens, so only model calls count. */
export function usageOf(events: Event[]): Usage {
  const models = events.filter((event) => event.kind === "model");
  const total = (field: keyof Usage): number | null => sumKnown(models.map((event) => event.usage?.[field]));
  return {
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
    cacheReadTokens: total("cacheReadTokens"),
    cacheWriteTokens: total("cacheWriteTokens"),
    costUsd: totalCost(events),
  };
}

function sourceOf({ span, folded, kind, requestedBy }: Event): EventSource {
  const others = new Set(folded?.map((record) => record.spanId));
  others.delete(span.spanId);
  others.delete("");
  const own = position(span.attributes[ATTR.sourceMessage]);
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    foldedSpanIds: others.size > 0 ? [...others] : undefined,
    // For code in a reply, the call was made in the model's message, and the event's own is the result.
    message: position(requestedBy?.span.attributes[ATTR.sourceMessage]) ?? own,
    resultMessage:
      position(span.attributes[ATTR.sourceResultMessage]) ??
      (kind !== "input" && span.attributes[ATTR.kind] === "input" ? own : undefined),
  };
}
