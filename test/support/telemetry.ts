import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";

/** What OpenTelemetry's own SDK records of a model call whose prompt is only in a log record. */
export async function recordedCall(prompt = "Where is order A17?") {
  const spans = new InMemorySpanExporter();
  const logs = new InMemoryLogRecordExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer("test");
  const provider = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: logs })] });
  const span = tracer.startSpan("chat", { attributes: { "gen_ai.operation.name": "chat" } });
  const context = trace.setSpan(ROOT_CONTEXT, span);
  provider.getLogger("test").emit({ eventName: "gen_ai.user.message", body: { content: prompt }, context });
  span.end();
  await provider.forceFlush();
  return { ...span.spanContext(), spans: spans.getFinishedSpans(), logs: logs.getFinishedLogRecords() };
}

/** Exports once, and gives the exporter's result. */
export async function exportWith(exporter, items) {
  const result = await new Promise((resolve) => exporter.export(items, resolve));
  await exporter.shutdown();
  return result;
}

/** The stored records behind all of a run's events, each once. */
export async function storedRecords(service, runId) {
  const run = `/api/v1/runs/${encodeURIComponent(runId)}`;
  const { events } = await service.json(`${run}/report`);
  const details = await Promise.all(events.map(({ id }) => service.json(`${run}/events/${encodeURIComponent(id)}`)));
  const records = details.flatMap((detail) => detail.records);
  return [...new Map(records.map((record) => [JSON.stringify(record), record])).values()];
}
