import { isObject, type Json, type JsonObject, type Limits, type TraceRecord } from "@headwater/model";
import { type Fields, mapList, object, text } from "../../fields.ts";
import { limitResource } from "../../limits.ts";
import { readAttributes } from "../../otlp/attributes.ts";
import { optionalId, requiredId } from "../../otlp/scalars.ts";
import { type Sender, STATUS_CODES } from "../../otlp/span.ts";
import { plainAttributes, readMicroseconds, readTime, spanKindOf, statusCodeOf } from "../span-files.ts";
import { spanRows } from "../span-rows.ts";

/** Spans as an OpenTelemetry SDK holds or prints them. No standard names their fields, so each has several names. */
export const spanDump = spanRows({
  name: "span-dump",
  description: 'spans as OpenTelemetry SDKs print them (a list, bare or under "spans", or one after another)',
  under: ["spans", "data"],
  isRow: (row) => "name" in row && idsOf(row).every((id) => id != null),
  read: readDumpedSpan,
});

/** Of a span, a link or a bare context. */
function idsOf(holder: Fields): [trace: unknown, span: unknown] {
  const context = [holder.context, holder.spanContext, holder._spanContext].find(isObject) ?? {};
  const { trace_id, traceId, span_id, spanId, id } = { ...holder, ...context } as Fields;
  // JavaScript's console exporter calls it `id`. So do other tools' records, which have no such `duration`.
  return [trace_id ?? traceId, span_id ?? spanId ?? ("duration" in holder ? id : undefined)];
}

export function readDumpedSpan(span: Fields, limits: Limits): TraceRecord {
  const [traceId, spanId] = idsOf(span);
  // Python holds ids as integers. A span id could be read either way, so the longer trace id decides.
  const isDecimal = typeof traceId === "number" || (typeof traceId === "string" && /^(?!.{32}$)\d+$/.test(traceId));
  const hex = (id: unknown, digits: number): unknown => {
    if (isDecimal && (typeof id === "number" || typeof id === "string") && /^\d{1,39}$/.test(`${id}`)) {
      return BigInt(id).toString(16).padStart(digits, "0");
    }
    return typeof id === "string" ? id.replace(/^0x/, "") : id;
  };
  const parent = span.parent ?? span.parentSpanContext;
  const parentId = isObject(parent)
    ? idsOf(parent)[1]
    : (parent ?? span.parent_span_id ?? span.parent_id ?? span.parentSpanId ?? span.parentId);
  const status = isObject(span.status)
    ? span.status
    : { code: span.status ?? span.status_code, message: span.status_message };
  const code = "status_code" in status ? status.status_code : status.code;
  const began = span.start_time ?? span.startTime ?? span.startTimeUnixNano ?? span.start_time_unix_nano;
  const start = readTime(began ?? span.timestamp, "start_time");
  const end = span.end_time ?? span.endTime ?? span.endTimeUnixNano ?? span.end_time_unix_nano;
  const attributesOf = (holder: Fields): JsonObject =>
    Array.isArray(holder.attributes)
      ? readAttributes(holder.attributes, limits)
      : plainAttributes(holder.attributes, "attributes", limits);
  const dropped = span.droppedAttributesCount ?? span._droppedAttributesCount ?? span.dropped_attributes;

  return {
    signal: "span",
    traceId: requiredId(hex(traceId, 32), 16, "trace_id"),
    spanId: requiredId(hex(spanId, 16), 8, "span_id"),
    parentSpanId: optionalId(hex(parentId, 16), 8, "parent_id"),
    name: text(span.name, "name"),
    // The SDKs number kinds from 0, and OTLP from 1.
    kind: [0, 1, 2, 3, 4].indexOf(span.kind as number) + 1 || spanKindOf(span.kind),
    start: `${start}`,
    end: `${end === undefined ? start + readMicroseconds(span.duration, "duration") : readTime(end, "end_time")}`,
    status: {
      code: (typeof code === "number" && STATUS_CODES[code]) || statusCodeOf(code),
      message: text("description" in status ? status.description : status.message, "status.message"),
    },
    attributes: attributesOf(span),
    events: mapList(span.events ?? span.span_events, "events", (item) => {
      const event = object(item);
      const time = readTime(event.timestamp ?? event.time ?? event.timeUnixNano ?? event.time_unix_nano, "timestamp");
      return { time: `${time}`, name: text(event.name ?? event.event_name, "name"), attributes: attributesOf(event) };
    }),
    links: mapList(span.links, "links", (item) => {
      const [trace, id] = idsOf(object(item));
      return {
        traceId: optionalId(hex(trace, 32), 16, "trace_id").padEnd(32, "0"),
        spanId: optionalId(hex(id, 16), 8, "span_id").padEnd(16, "0"),
        attributes: attributesOf(object(item)),
      };
    }),
    dropped: Number.isSafeInteger(dropped) ? (dropped as number) : 0,
    ...senderOf(span, limits),
  };
}

export function senderOf(record: Fields, limits: Limits): Sender {
  const { instrumentation_scope, instrumentationScope, instrumentationLibrary } = record;
  const scope = [record.scope, instrumentation_scope, instrumentationScope, instrumentationLibrary].find(isObject);
  return {
    resource: limitResource(plainAttributes(resourceOf(record.resource), "resource", limits), limits),
    scope: { name: text(scope?.name, "scope.name"), version: text(scope?.version, "scope.version") },
  };
}

function resourceOf(resource: unknown): Json | undefined {
  if (!isObject(resource)) return undefined;
  const pairs = resource._rawAttributes;
  if (Array.isArray(pairs) && pairs.every(Array.isArray))
    return Object.fromEntries(pairs.filter(([key]) => typeof key === "string") as [string, Json][]);
  return [resource.attributes, resource._attributes].find(isObject) ?? resource;
}
