import { ATTR } from "@headwater/model/attributes";
import {
  type Context,
  context,
  createContextKey,
  type HrTime,
  ProxyTracerProvider,
  propagation,
  ROOT_CONTEXT,
  type SpanOptions,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { isTracingSuppressed, unsuppressTracing, W3CTraceContextPropagator } from "@opentelemetry/core";
import { defaultResource, resourceFromAttributes } from "@opentelemetry/resources";
import {
  AlwaysOnSampler,
  RandomIdGenerator,
  type Span,
  type SpanProcessor,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import type { Headwater } from "./api.ts";
import type { Capture } from "./capture/capture.ts";
import type { Clock } from "./clock.ts";
import { copyOf, type EndedSpan } from "./delivery/ended-span.ts";
import type { Outbox } from "./delivery/outbox.ts";
import { watchOverflow, withOverflow } from "./delivery/overflow.ts";
import { guard } from "./guard.ts";

/** The SDK's own tracer provider, which no sampler, limit or `OTEL_*` variable of the application reaches. */
export class Pipeline {
  readonly now: Clock;
  private readonly outbox: Outbox;
  private readonly capture: Capture;
  private readonly ids = new RandomIdGenerator();
  private readonly processor: SpanProcessor;
  private readonly provider: TracerProvider;
  private readonly tracer: Tracer;
  private rootTraceId: string | undefined;
  private applicationHasProvider = false;
  private joined = false;

  constructor(service: string | undefined, outbox: Outbox, capture: Capture, now: Clock) {
    const { ids } = this;
    const flush = async (): Promise<void> => void (await outbox.flush());
    this.outbox = outbox;
    this.capture = capture;
    this.now = now;
    // The application shutting its provider down must not end the SDK's own recording.
    this.processor = {
      onStart: () => {},
      onEnd: (span) => this.deliver(span),
      forceFlush: flush,
      shutdown: flush,
    };
    this.provider = new TracerProvider({
      resource: defaultResource().merge(resourceFromAttributes({ "service.name": service })),
      sampler: new AlwaysOnSampler(),
      spanLimits: { attributeCountLimit: 10_000, linkCountLimit: 10_000 },
      idGenerator: {
        generateSpanId: () => ids.generateSpanId(),
        generateTraceId: () => this.rootTraceId ?? ids.generateTraceId(),
      },
      spanProcessors: [this.processor],
    });
    this.tracer = this.provider.getTracer("@headwater/sdk");
  }

  get closed(): boolean {
    return this.outbox.closed;
  }

  /** `traceId` puts a span that has no parent into a trace that exists. */
  startSpan(name: string, options: SpanOptions, parent: Context, traceId?: string): Span {
    this.joinApplication();
    this.rootTraceId = traceId;
    const span = this.tracer.startSpan(name, options, isTracingSuppressed(parent) ? unsuppressTracing(parent) : parent);
    this.rootTraceId = undefined;
    // This provider samples everything, so each of its spans can be read.
    return span as Span;
  }

  /** Sends a zero-length twin of an open span, under an id of its own. */
  announce(span: Span, time: HrTime, sequence: number, heartbeatMs: number | undefined): void {
    const { traceId, spanId, traceFlags, traceState } = span.spanContext();
    const own = { traceId, spanId: this.ids.generateSpanId(), traceFlags, traceState };
    const twin = copyOf(span);
    twin.spanContext = () => own;
    twin.startTime = time;
    twin.endTime = time;
    twin.attributes = {};
    for (const key in span.attributes) twin.attributes[key] = span.attributes[key];
    twin.attributes[ATTR.sequence] = sequence;
    twin.attributes[ATTR.announces] = spanId;
    if (heartbeatMs) twin.attributes[ATTR.heartbeat] = heartbeatMs;
    this.deliver(twin);
  }

  lendProcessor(): ReturnType<Headwater["spanProcessor"]> {
    this.applicationHasProvider = true;
    return {
      ...this.processor,
      onStart: (span: Span) => guard("a span", () => watchOverflow(span)),
      onEnd: (span: EndedSpan) => guard("a span", () => this.deliver(withOverflow(span))),
    };
  }

  private deliver(span: EndedSpan): void {
    if (!this.closed) guard("a span", () => this.outbox.add(this.capture.apply(span)));
  }

  /** Fills in what the application has not set up. It waits for the first step, as each global can be set only once. */
  private joinApplication(): void {
    if (this.joined) return;
    this.joined = true;
    if (!hasContextManager()) context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    if (this.applicationHasProvider || hasProvider()) return;
    trace.setGlobalTracerProvider(this.provider);
    if (propagation.fields().length === 0) propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  }
}

function hasContextManager(): boolean {
  const probe = ROOT_CONTEXT.setValue(createContextKey("headwater probe"), true);
  return context.with(probe, () => context.active() === probe);
}

function hasProvider(): boolean {
  const provider = trace.getTracerProvider();
  return !(provider instanceof ProxyTracerProvider) || provider.getDelegateTracer("@headwater/sdk") !== undefined;
}
