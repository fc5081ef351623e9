// A provider drops a span's attributes past the 128th. In a long chat those are the reply, its usage and its kind.
import type { Attributes, AttributeValue } from "@opentelemetry/api";
import { isAttributeValue } from "@opentelemetry/core";
import type { Span } from "@opentelemetry/sdk-trace";
import { toContent } from "../content.ts";
import { copyOf, type EndedSpan } from "./ended-span.ts";

const MAX_KEPT = 10_000;

const overflows = new WeakMap<object, { attributes: Attributes; count: number }>();

/** Notes what the application's limit drops from now on. The span itself keeps to that limit. */
export function watchOverflow(span: Span): void {
  const { setAttribute } = span;
  const watching: Span["setAttribute"] = (key, value) => {
    const before = span.droppedAttributesCount;
    setAttribute.call(span, key, value);
    if (span.droppedAttributesCount > before) {
      const overflow = overflows.get(span) ?? { attributes: {}, count: 0 };
      overflows.set(span, overflow);
      if (overflow.count < MAX_KEPT) {
        overflow.attributes[key] = snapshotOf(value);
        overflow.count++;
      }
    }
    return span;
  };
  Object.defineProperty(span, "setAttribute", { value: watching, configurable: true, writable: true });
}

/** OpenTelemetry JS 3 drops a value before it checks it, so this one may be anything, even circular. */
function snapshotOf(value: unknown): AttributeValue | undefined {
  if (!isAttributeValue(value)) return toContent(value).text;
  return Array.isArray(value) ? value.slice() : value;
}

export function withOverflow(span: EndedSpan): EndedSpan {
  const overflow = overflows.get(span);
  if (!overflow) return span;
  return {
    ...copyOf(span),
    attributes: { ...span.attributes, ...overflow.attributes },
    droppedAttributesCount: span.droppedAttributesCount - overflow.count,
  };
}
