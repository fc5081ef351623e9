import {
  ATTR,
  isObject,
  type Json,
  type JsonObject,
  type Limits,
  type TraceRecord,
  unwrapJson,
} from "@headwater/model";
import { object, text } from "../../fields.ts";
import { limitResource } from "../../limits.ts";
import { type Item, itemsOf } from "../documents.ts";
import type { Document, Format } from "../format.ts";
import { asHexId, plainAttributes, readTime, SpanList } from "../span-files.ts";
import { bareSpan, membersOf, withoutNulls } from "../span-rows.ts";

/** Each observation becomes the span that Langfuse's own SDK would send for it, with the attributes that it came with. */
export const langfuse: Format = {
  name: "langfuse",
  description: "Langfuse traces (downloaded, or from its API)",
  whole: false,

  matches: (documents) => tracesOf(documents).length > 0,

  read(documents, context) {
    const spans = new SpanList(context);
    for (const { trace, observations, ...place } of tracesOf(documents)) {
      const tops = observations.filter(({ value }) => isObject(value) && !value.parentObservationId);
      // A trace may hold its observations directly. It is then their root, and has no end of its own.
      const root =
        trace.id && (tops.length > 1 || observations.length === 0) ? `trace ${JSON.stringify(trace.id)}` : null;
      if (root) spans.add(place, () => readObservation(traceAsRoot(trace, root, observations), trace, context.limits));
      for (const item of observations) {
        spans.add(item, () => {
          const observation = object(item.value) as JsonObject;
          const parentObservationId = observation.parentObservationId || root;
          return readObservation({ ...observation, parentObservationId }, trace, context.limits);
        });
      }
    }
    return spans.runs();
  },
};

interface Trace extends Pick<Item, "line" | "path"> {
  trace: JsonObject;
  observations: Item[];
}

function tracesOf(documents: Document[]): Trace[] {
  return itemsOf(documents).flatMap((item): Trace | [] => {
    const { value, line, path } = item;
    if (!isObject(value)) return [];
    if (isObservation(value)) return { line, path, trace: {}, observations: [item] };
    const trace = isObject(value.trace) ? value.trace : value;
    const key = Array.isArray(value.data) ? "data" : "observations";
    const listed = value[key] ?? trace.observations;
    if (!Array.isArray(listed) || !(listed.some(isObservation) || (listed.length === 0 && "projectId" in trace)))
      return [];
    return { line, path, trace, observations: membersOf(item, key, listed) };
  });
}

function isObservation(value: Json): boolean {
  return isObject(value) && "traceId" in value && "startTime" in value && "type" in value;
}

function traceAsRoot(trace: JsonObject, id: string, observations: Item[]): JsonObject {
  const times = observations
    .flatMap(({ value }) => (isObject(value) ? [value.startTime, value.endTime] : []))
    .concat(trace.timestamp)
    .filter((time) => typeof time === "string")
    .sort();
  return {
    id,
    traceId: trace.id,
    type: "SPAN",
    name: trace.name,
    startTime: times[0],
    lastSeen: times[times.length - 1],
  };
}

function readObservation(observation: JsonObject, trace: JsonObject, limits: Limits): TraceRecord {
  const { attributes: sent, resourceAttributes, scope, ...metadata } = opened(observation.metadata);
  const { type, model, endTime, parentObservationId: parent } = observation;
  const costs = opened(observation.costDetails);
  const counts = [observation.usageDetails, observation.usage]
    .map(opened)
    .find((usage) => Object.keys(usage).length > 0);
  const own = {
    "langfuse.observation.type": text(type, "type").toLowerCase(),
    "langfuse.observation.input": observation.input,
    "langfuse.observation.output": observation.output,
    "langfuse.observation.model.name": model,
    "langfuse.observation.usage_details": counts,
    "langfuse.observation.cost_details": "total" in costs ? costs : undefined,
    ...Object.fromEntries(
      Object.entries(metadata).map(([key, value]) => [`langfuse.observation.metadata.${key}`, value]),
    ),
    "langfuse.session.id": trace.sessionId ?? observation.sessionId,
    ...(!parent && {
      "langfuse.trace.name": trace.name,
      "langfuse.trace.input": trace.input,
      "langfuse.trace.output": trace.output,
    }),
    [ATTR.inventedTime]: endTime || type === "EVENT" ? undefined : "duration",
  };
  const attributes = { ...opened(sent), ...withoutNulls(own) };
  const start = readTime(observation.startTime, "startTime");
  const failed = observation.level === "ERROR";
  return {
    ...bareSpan(),
    traceId: asHexId(observation.traceId ?? trace.id, 32, "traceId"),
    spanId: asHexId(observation.id, 16, "id"),
    parentSpanId: parent ? asHexId(parent, 16, "parentObservationId") : "",
    name: text(observation.name, "name"),
    start: `${start}`,
    end: `${readTime(endTime ?? observation.lastSeen, "endTime") || start}`,
    status: { code: failed ? "error" : "unset", message: text(observation.statusMessage, "statusMessage") },
    attributes: plainAttributes(attributes, "metadata", limits),
    resource: limitResource(plainAttributes(opened(resourceAttributes), "metadata", limits), limits),
    scope: { name: text(opened(scope).name, "scope.name"), version: text(opened(scope).version, "scope.version") },
  };
}

/** A download holds objects as JSON text, and the API as they are. */
function opened(value: Json | undefined): JsonObject {
  const fields = unwrapJson(value ?? null);
  return isObject(fields) ? fields : {};
}
