import type { Limits, TraceRecord } from "@headwater/model";
import { type Fields, mapList, object, text } from "../fields.ts";
import { limitRecord } from "../limits.ts";
import { readAttributes } from "./attributes.ts";
import { openMessage } from "./protobuf.ts";
import { enumeration, nanos, optionalId, requiredId, uint32 } from "./scalars.ts";

/** By OTLP's number. */
export const STATUS_CODES = ["unset", "ok", "error"] as const;
const STATUS_NAMES = STATUS_CODES.map((code) => code.toUpperCase());
const KIND_NAMES = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"];

export type Sender = Pick<TraceRecord, "resource" | "scope">;

export function readSpan(message: unknown, { resource, scope }: Sender, limits: Limits): TraceRecord {
  const span = openMessage("Span", message);
  const status = object(span.status ?? {}, "status");
  let dropped =
    droppedAttributes(span) +
    uint32(span.droppedEventsCount ?? span.dropped_events_count, "droppedEventsCount") +
    uint32(span.droppedLinksCount ?? span.dropped_links_count, "droppedLinksCount");

  const events = mapList(span.events, "events", (item) => {
    const event = object(item);
    dropped += droppedAttributes(event);
    return {
      time: nanos(event.timeUnixNano ?? event.time_unix_nano, "timeUnixNano"),
      name: text(event.name, "name"),
      attributes: readAttributes(event.attributes, limits),
    };
  });
  const links = mapList(span.links, "links", (item) => {
    const link = object(item);
    dropped += droppedAttributes(link);
    // OpenTelemetry allows a link to no span, for the sake of its attributes.
    return {
      traceId: optionalId(link.traceId ?? link.trace_id, 16, "traceId").padEnd(32, "0"),
      spanId: optionalId(link.spanId ?? link.span_id, 8, "spanId").padEnd(16, "0"),
      attributes: readAttributes(link.attributes, limits),
    };
  });

  const record: TraceRecord = {
    signal: "span",
    traceId: requiredId(span.traceId ?? span.trace_id, 16, "traceId"),
    spanId: requiredId(span.spanId ?? span.span_id, 8, "spanId"),
    parentSpanId: optionalId(span.parentSpanId ?? span.parent_span_id, 8, "parentSpanId"),
    name: text(span.name, "name"),
    kind: enumeration(span.kind, "SPAN_KIND_", KIND_NAMES, "kind"),
    start: nanos(span.startTimeUnixNano ?? span.start_time_unix_nano, "startTimeUnixNano"),
    end: nanos(span.endTimeUnixNano ?? span.end_time_unix_nano, "endTimeUnixNano"),
    status: {
      code: STATUS_CODES[enumeration(status.code, "STATUS_CODE_", STATUS_NAMES, "status.code")] ?? "unset",
      message: text(status.message, "status.message"),
    },
    attributes: readAttributes(span.attributes, limits),
    events,
    links,
    dropped,
    resource,
    scope,
  };
  return limitRecord(record, limits);
}

export function droppedAttributes(holder: Fields): number {
  return uint32(holder.droppedAttributesCount ?? holder.dropped_attributes_count, "droppedAttributesCount");
}
