import { createTraceState, ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "./encode.ts";
import { Request } from "./request.ts";

const text = fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.constantFrom('"', "\\", "\ud800", "\n"));
const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.constantFrom(0.5, -1e-9), fc.array(text));
const attributes = fc.dictionary(text, value, { noNullPrototype: true });
const remote = {
  traceId: "a".repeat(32),
  spanId: "b".repeat(16),
  traceFlags: 1,
  isRemote: true,
  traceState: createTraceState("a=b"),
};

/** Each span with its resource and scope. In OTLP, a zero or an empty text is as good as none. */
function read(bytes) {
  const skipDefaults = (key, field) => (/^dropped|^message$/.test(key) && !field ? undefined : field);
  return JSON.parse(Buffer.from(bytes).toString(), skipDefaults)
    .resourceSpans.flatMap(({ resource, scopeSpans }) =>
      scopeSpans.flatMap(({ scope, spans }) => spans.map((span) => ({ resource, scope, ...span }))),
    )
    .sort((a, b) => a.spanId.localeCompare(b.spanId));
}

test("maps and bytes, which OpenTelemetry JS 3 allows as attributes, are encoded whole", () => {
  const span = new TracerProvider().getTracer("app").startSpan("refund");
  span.end();
  Object.assign(span.attributes, { order: { id: "A-1", items: [{ n: 2 }], note: null }, scan: Uint8Array.of(1, 255) });
  expect(read(new Request().add(encode(span)).close())).toEqual(read(JsonTraceSerializer.serializeRequest([span])));
});

test("spans are encoded as OpenTelemetry's own serializer does it", () => {
  const property = fc.property(
    attributes,
    fc.array(fc.tuple(text, attributes, fc.boolean()), { minLength: 1 }),
    (resource, wanted) => {
      const spanLimits = {
        attributeCountLimit: 4,
        eventCountLimit: 1,
        linkCountLimit: 1,
        attributePerLinkCountLimit: 2,
      };
      const provider = new TracerProvider({ resource: resourceFromAttributes(resource), spanLimits });
      const spans = wanted.map(([name, attributes, odd]) => {
        const parent = odd ? trace.setSpanContext(ROOT_CONTEXT, remote) : ROOT_CONTEXT;
        const span = provider
          .getTracer(odd ? "odd" : "even", odd ? "1.0" : undefined)
          .startSpan(name, { attributes }, parent);
        for (let n = 0; odd && n < 2; n++) span.addEvent(name, attributes).addLink({ context: remote, attributes });
        if (odd) span.setStatus({ code: SpanStatusCode.ERROR, message: name });
        span.end();
        return span;
      });
      const request = spans.reduce((request, span) => request.add(encode(span)), new Request());
      expect(read(request.close())).toEqual(read(JsonTraceSerializer.serializeRequest(spans)));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});
