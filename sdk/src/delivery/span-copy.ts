import type { ReadableSpan } from "@opentelemetry/sdk-trace";

/** The span as it would be with these fields. The span itself stays as it is, for the application's exporters. */
export function withChanges(span: ReadableSpan, changes: Partial<ReadableSpan>): ReadableSpan {
  return Object.create(span, Object.getOwnPropertyDescriptors(changes));
}
