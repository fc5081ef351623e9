import type { Attributes } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace";

/** What is sent of a span. */
export type EndedSpan = Omit<ReadableSpan, "duration" | "ended" | "resource"> & {
  readonly resource: { attributes: Attributes };
};

/** A copy to change. The span itself stays as it is, for the application's exporters. */
export function copyOf(span: EndedSpan): { -readonly [Field in keyof EndedSpan]: EndedSpan[Field] } {
  const context = span.spanContext();
  return {
    spanContext: () => context,
    parentSpanContext: span.parentSpanContext,
    name: span.name,
    kind: span.kind,
    startTime: span.startTime,
    endTime: span.endTime,
    status: span.status,
    attributes: span.attributes,
    links: span.links,
    events: span.events,
    resource: span.resource,
    instrumentationScope: span.instrumentationScope,
    droppedAttributesCount: span.droppedAttributesCount,
    droppedEventsCount: span.droppedEventsCount,
    droppedLinksCount: span.droppedLinksCount,
  };
}
