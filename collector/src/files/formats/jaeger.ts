import { isObject, type Json, type JsonObject, type Limits, setKey, type TraceRecord } from "@headwater/model";
import { type Fields, joinPath, list, mapList, object, text, within } from "../../fields.ts";
import { limitResource } from "../../limits.ts";
import { optionalId, requiredId } from "../../otlp/scalars.ts";
import { type Item, itemsOf, readItem } from "../documents.ts";
import type { Document, Format } from "../format.ts";
import { plainAttributes, readMicroseconds, SpanList, spanKindOf, statusCodeOf } from "../span-files.ts";

export const jaeger: Format = {
  name: "jaeger",
  description: "Jaeger JSON",
  whole: false,

  matches: (documents) =>
    tracesOf(documents).some(({ value }) => isObject(value) && "traceID" in value && "spans" in value),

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
    for (const trace of tracesOf(documents)) readItem(trace, () => readTrace(trace));
    return spans.runs();
  },
};

function tracesOf(documents: Document[]): Item[] {
  return itemsOf(documents).flatMap((item) =>
    isObject(item.value) && Array.isArray(item.value.data)
      ? item.value.data.map((value, index) => ({ value, line: item.line, path: joinPath(item.path, `data[${index}]`) }))
      : item,
  );
}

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

  // Jaeger keeps as tags what OTLP has fields for.
  const attributes = readTags(span.tags, "tags", limits);
  const take = (key: string): string => {
    const value = attributes[key];
    delete attributes[key];
    return typeof value === "string" ? value : "";
  };
  const stated = statusCodeOf(take("otel.status_code"));
  const start = readMicroseconds(span.startTime, "startTime");
  return {
    signal: "span",
    traceId,
    spanId: requiredId(padded(span.spanID, 16), 8, "spanID"),
    parentSpanId: parent?.link.spanId ?? optionalId(padded(span.parentSpanID, 16), 8, "parentSpanID"),
    name: text(span.operationName, "operationName"),
    kind: spanKindOf(take("span.kind")),
    start: `${start}`,
    end: `${start + readMicroseconds(span.duration, "duration")}`,
    status: {
      code: attributes.error === true || attributes.error === "true" ? "error" : stated,
      message: take("otel.status_description"),
    },
    scope: {
      name: take("otel.scope.name") || take("otel.library.name"),
      version: take("otel.scope.version") || take("otel.library.version"),
    },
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

/** Jaeger leaves out an id's leading zeros. */
function padded(id: unknown, digits: number): unknown {
  return typeof id === "string" ? id.padStart(digits, "0") : id;
}

function readTags(tags: unknown, path: string, limits: Limits): JsonObject {
  const attributes: JsonObject = {};
  mapList(tags, path, (item) => {
    const { key, value } = object(item);
    setKey(attributes, text(key, "key"), (value ?? null) as Json);
  });
  return plainAttributes(attributes, path, limits);
}
