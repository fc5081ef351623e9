// A provider drops a span's attributes past the 128th. In a long chat those are the reply, its usage and its kind.
import type { Attributes } from "@opentelemetry/api";
import type { Span } from "@opentelemetry/sdk-trace";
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
        overflow.attributes[key] = Array.isArray(value) ? value.slice() : value;
        overflow.count++;
      }
    }
    return span;
  };
  Object.defineProperty(span, "setAttribute", { value: watching, configurable: true, writable: true });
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
