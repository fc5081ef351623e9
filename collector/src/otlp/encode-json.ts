import type { Json, JsonObject, TraceRecord } from "@headwater/model";
import { STATUS_CODES } from "./span.ts";

/** An OTLP JSON export request that reads back to the same spans, in the same order. */
export function encodeOtlpJson(records: TraceRecord[]): string {
  const groups: { origin: string; first: TraceRecord; spans: object[] }[] = [];
  for (const record of records) {
    const origin = JSON.stringify([record.resource, record.scope]);
    const last = groups.at(-1);
    if (last?.origin === origin) last.spans.push(encodeSpan(record));
    else groups.push({ origin, first: record, spans: [encodeSpan(record)] });
  }
  const resourceSpans = groups.map(({ first, spans }) => ({
    resource: { attributes: encodeAttributes(first.resource) },
    scopeSpans: [{ scope: first.scope, spans }],
  }));
  return JSON.stringify({ resourceSpans });
}

function encodeSpan(record: TraceRecord): object {
  return {
    traceId: record.traceId,
    spanId: record.spanId,
    parentSpanId: record.parentSpanId,
    name: record.name,
    kind: record.kind,
    startTimeUnixNano: record.start,
    endTimeUnixNano: record.end,
    status: { code: STATUS_CODES.indexOf(record.status.code), message: record.status.message },
    attributes: encodeAttributes(record.attributes),
    droppedAttributesCount: record.dropped,
    events: record.events.map(({ time, name, attributes }) => ({
      timeUnixNano: time,
      name,
      attributes: encodeAttributes(attributes),
    })),
    links: record.links.map((link) => ({ ...link, attributes: encodeAttributes(link.attributes) })),
  };
}

function encodeAttributes(attributes: JsonObject): object[] {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: encodeValue(value) }));
}

function encodeValue(value: Json): object {
  if (value === null) return {};
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return Number.isSafeInteger(value) ? { intValue: `${value}` } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(encodeValue) } };
  return { kvlistValue: { values: encodeAttributes(value) } };
}
