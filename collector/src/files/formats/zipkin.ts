import { countOf, fieldsOf, isObject, type JsonObject, type Limits, unwrapJson } from "@headwater/model";
import { mapList, object, text } from "../../fields.ts";
import { limitResource } from "../../limits.ts";
import { optionalId, requiredId } from "../../otlp/scalars.ts";
import { padded, takeOtelTags, takeTag } from "../otel-tags.ts";
import { asHexId, plainAttributes, readMicroseconds, spanKindOf } from "../span-files.ts";
import { bareSpan, spanRows } from "../span-rows.ts";

export const zipkin = spanRows({
  name: "zipkin",
  description: "Zipkin v2 JSON",
  isRow: (row) => "traceId" in row && "id" in row && (isObject(row.localEndpoint) || isObject(row.tags)),

  read(span, limits) {
    const attributes = plainAttributes(span.tags, "tags", limits);
    const { status, scope } = takeOtelTags(attributes);
    const failed = "error" in attributes && attributes.error !== "false";
    const error = takeTag(attributes, "error");
    const id = requiredId(padded(span.id, 16), 8, "id");
    const start = readMicroseconds(span.timestamp, "timestamp");
    const service = text(fieldsOf(span.localEndpoint).serviceName, "localEndpoint.serviceName");
    const dropped = ["attributes", "events", "links"].map((what) => countOf(attributes[`otel.dropped_${what}_count`]));
    return {
      ...bareSpan(),
      traceId: requiredId(padded(span.traceId, 32), 16, "traceId"),
      // A server may report under its caller's id.
      spanId: span.shared ? asHexId(`shared ${id}`, 16, "id") : id,
      parentSpanId: span.shared ? id : optionalId(padded(span.parentId, 16), 8, "parentId"),
      name: text(span.name, "name"),
      kind: spanKindOf(span.kind),
      start: `${start}`,
      end: `${start + readMicroseconds(span.duration, "duration")}`,
      status: failed ? { code: "error", message: status.message || error } : status,
      attributes,
      events: mapList(span.annotations, "annotations", (item) => {
        const { timestamp, value } = object(item);
        return { time: `${readMicroseconds(timestamp, "timestamp")}`, ...readEvent(text(value, "value"), limits) };
      }),
      dropped: dropped.reduce(
        (sum: number, count = 0) => sum + (Number.isInteger(count) && count < 2 ** 30 ? count : 0),
        0,
      ),
      resource: limitResource(service ? { "service.name": service } : {}, limits),
      scope,
    };
  },
});

/** OpenTelemetry writes an event as `"name": {attributes}`, with or without braces round it. */
function readEvent(annotation: string, limits: Limits): { name: string; attributes: JsonObject } {
  const fields = Object.entries(fieldsOf(unwrapJson(annotation.startsWith('"') ? `{${annotation}}` : annotation)));
  if (fields.length !== 1 || !isObject(fields[0][1])) return { name: annotation, attributes: {} };
  return { name: fields[0][0], attributes: plainAttributes(fields[0][1], "value", limits) };
}
