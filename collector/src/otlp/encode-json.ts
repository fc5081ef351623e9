import type { Json, JsonObject, TraceRecord } from "@headwater/model";
import { STATUS_CODES } from "./span.ts";

/**
 * OTLP JSON that reads back to the same records, in the same order.
 * An export request holds one signal, so a new one starts on a new line wherever the signal changes.
 */
export function encodeOtlpJson(records: TraceRecord[]): string {
  const requests = stretches(records, ({ signal }) => signal).map(encodeRequest);
  return requests.map((request) => JSON.stringify(request)).join("\n") || "{}";
}

/** One JSON object with spans and then log records. A receiver of either signal takes it, and ignores the other. */
export function encodeOtlpDocument(records: TraceRecord[]): string {
  const groupsOf = (wanted: TraceRecord["signal"]): object[] =>
    encodeGroups(records.filter(({ signal }) => signal === wanted));
  return `${JSON.stringify({ resourceSpans: groupsOf("span"), resourceLogs: groupsOf("log") })}\n`;
}

function encodeRequest(records: TraceRecord[]): object {
  return { [records[0].signal === "log" ? "resourceLogs" : "resourceSpans"]: encodeGroups(records) };
}

function encodeGroups(records: TraceRecord[]): object[] {
  return stretches(records, ({ resource, scope }) => JSON.stringify([resource, scope])).map((group) => {
    const { scope, signal } = group[0];
    const resource = { attributes: encodeAttributes(group[0].resource) };
    return signal === "log"
      ? { resource, scopeLogs: [{ scope, logRecords: group.map(encodeLog) }] }
      : { resource, scopeSpans: [{ scope, spans: group.map(encodeSpan) }] };
  });
}

/** Neighbours with the same key, together. */
function stretches(records: TraceRecord[], keyOf: (record: TraceRecord) => string): TraceRecord[][] {
  const all: TraceRecord[][] = [];
  let lastKey: string | undefined;
  for (const record of records) {
    const key = keyOf(record);
    if (key !== lastKey) all.push([]);
    all[all.length - 1].push(record);
    lastKey = key;
  }
  return all;
}

function encodeLog(record: TraceRecord): object {
  return {
    traceId: record.traceId,
    spanId: record.spanId,
    eventName: record.name,
    timeUnixNano: record.start,
    severityNumber: record.severity?.number,
    severityText: record.severity?.text,
    body: record.body === undefined ? undefined : encodeValue(record.body),
    attributes: encodeAttributes(record.attributes),
    droppedAttributesCount: record.dropped,
  };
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
    // A record keeps only the sum of its counts, which may be more than one of them can hold.
    droppedAttributesCount: Math.min(record.dropped, 2 ** 32 - 1),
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
