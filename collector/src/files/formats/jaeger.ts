import { isObject, type Json, type JsonObject, type Limits, setKey, type TraceRecord } from "@headwater/model";
import { type Fields, joinPath, list, mapList, object, text, within } from "../../fields.ts";
import { limitResource } from "../../limits.ts";
import { optionalId, requiredId } from "../../otlp/scalars.ts";
import { type Item, readItem } from "../documents.ts";
import type { Format } from "../format.ts";
import { padded, takeOtelTags, takeTag } from "../otel-tags.ts";
import { plainAttributes, readMicroseconds, SpanList, spanKindOf } from "../span-files.ts";
import { rowsOf } from "../span-rows.ts";

export const jaeger: Format = {
  name: "jaeger",
  description: "Jaeger JSON",
  whole: false,

  matches: (documents) =>
    rowsOf(documents, ["data"]).some(({ value }) => isObject(value) && "traceID" in value && "spans" in value),

  read(documents, context) {
    const spans = new SpanList(context);
    const readTrace = ({ value, line, path }: Item): void => {
      const trace = object(value);
      const processes = Object.entries(object(trace.processes ?? {}, "processes"));
      const resources = new Map(
        processes.map(([id, process]) => [id, within("processes", () => readProcess(process, context.limits))]),
      );
      list(trace.spans, "spans").forEach((span, index) => {
        spans.add({ line, path: joinPath(path, `spans[${index}]`) }, () =>
          readSpan(object(span), resources, context.limits),
        );
      });
    };
    for (const trace of rowsOf(documents, ["data"])) readItem(trace, () => readTrace(trace));
    return spans.runs();
  },
};

function readProcess(value: unknown, limits: Limits): JsonObject {
  const { serviceName, tags } = object(value);
  return limitResource({ ...readTags(tags, "tags", limits), "service.name": text(serviceName, "serviceName") }, limits);
}

function readSpan(span: Fields, resources: Map<unknown, JsonObject>, limits: Limits): TraceRecord {
  const traceId = requiredId(padded(span.traceID, 32), 16, "traceID");
  const references = mapList(span.references, "references", (item) => {
    const { refType, traceID, spanID } = object(item);
    const [trace, id] = [optionalId(padded(traceID, 32), 16, "traceID"), optionalId(padded(spanID, 16), 8, "spanID")];
    return { refType, link: { traceId: trace || traceId, spanId: id, attributes: {} } };
  }).filter(({ link }) => link.spanId !== "");
  const parent = references.find(({ refType, link }) => refType === "CHILD_OF" && link.traceId === traceId);

  const attributes = readTags(span.tags, "tags", limits);
  const { status, scope } = takeOtelTags(attributes);
  const start = readMicroseconds(span.startTime, "startTime");
  return {
    signal: "span",
    traceId,
    spanId: requiredId(padded(span.spanID, 16), 8, "spanID"),
    parentSpanId: parent?.link.spanId ?? optionalId(padded(span.parentSpanID, 16), 8, "parentSpanID"),
    name: text(span.operationName, "operationName"),
    kind: spanKindOf(takeTag(attributes, "span.kind")),
    start: `${start}`,
    end: `${start + readMicroseconds(span.duration, "duration")}`,
    status: attributes.error === true || attributes.error === "true" ? { ...status, code: "error" } : status,
    scope,
    attributes,
    events: mapList(span.logs, "logs", (item) => {
      const { timestamp, fields } = object(item);
      const { event, ...rest } = readTags(fields, "fields", limits);
      const name = typeof event === "string" ? event : "";
      return { time: `${readMicroseconds(timestamp, "timestamp")}`, name, attributes: rest };
    }),
    links: references.filter((reference) => reference !== parent).map(({ link }) => link),
    dropped: 0,
    resource: span.process
      ? within("process", () => readProcess(span.process, limits))
      : (resources.get(span.processID) ?? {}),
  };
}

function readTags(tags: unknown, path: string, limits: Limits): JsonObject {
  const attributes: JsonObject = {};
  mapList(tags, path, (item) => {
    const { key, value } = object(item);
    setKey(attributes, text(key, "key"), (value ?? null) as Json);
  });
  return plainAttributes(attributes, path, limits);
}
