import { randomBytes } from "node:crypto";

export const newTraceId = () => randomBytes(16).toString("hex");

/** A span in OTLP's JSON. `at` is in seconds from a fixed moment, and attributes are strings or integers. */
export function otlpSpan({
  traceId = newTraceId(),
  name = "step",
  at = 0,
  seconds = 1,
  attributes = {},
  ...rest
} = {}) {
  const nanos = (offset) => `${1_700_000_000 + offset}000000001`;
  return {
    traceId,
    spanId: randomBytes(8).toString("hex"),
    name,
    startTimeUnixNano: nanos(at),
    endTimeUnixNano: nanos(at + seconds),
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: value } : { stringValue: value },
    })),
    ...rest,
  };
}

/** A tool call. Its input and output are JSON text already, or values to write so. */
export function toolSpan(tool, input, output, { attributes = {}, ...rest } = {}) {
  const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return otlpSpan({
    name: `execute_tool ${tool}`,
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": tool,
      "gen_ai.tool.call.arguments": asText(input),
      "gen_ai.tool.call.result": asText(output),
      ...attributes,
    },
    ...rest,
  });
}

export function otlpRequest(spans) {
  const resource = { attributes: [{ key: "service.name", value: { stringValue: "shop" } }] };
  return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
}

/** Resolves once the spans are acknowledged. */
export function sendSpans(service, spans) {
  const headers = { "content-type": "application/json" };
  return service.json("/v1/traces", { method: "POST", headers, body: otlpRequest(spans) });
}

/** Two traces of one run, in which an order is looked up and its refund fails. Only the roots name the run. */
export function refundRun(runId) {
  const root = (at) =>
    otlpSpan({
      name: "invoke_agent clerk",
      at,
      seconds: 9,
      attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "clerk", "headwater.run.id": runId },
    });
  const tool = ({ traceId, spanId }, at, name, input, output, rest = {}) =>
    toolSpan(name, input, output, {
      traceId,
      parentSpanId: spanId,
      at,
      attributes: { "session.id": `session of ${runId}` },
      ...rest,
    });
  const [first, second] = [root(0), root(10)];
  return [
    first,
    tool(first, 1, "find_customer", { email: "kim@example.com" }, { customer: "CUS-90417" }),
    tool(first, 3, "find_order", { customer: "CUS-90417" }, { order: "ORD-55213", total: 412.5 }),
    second,
    tool(second, 11, "get_policy", { topic: "refunds" }, { days: 30 }),
    tool(
      second,
      13,
      "refund_order",
      { order: "ORD-55213", amount: 412.5 },
      {},
      { status: { code: 2, message: "No." } },
    ),
  ];
}

/** The ids of all the spans that a report accounts for, sorted. */
export function spanIdsOf(report) {
  return [...new Set(report.events.flatMap(({ source }) => [source.spanId, ...(source.foldedSpanIds ?? [])]))].sort();
}

/** The same spans, moved so that the fixed moment is now. */
export function startingNow(spans) {
  const shift = BigInt(Date.now() + 1 - 1_700_000_000_000) * 1_000_000n;
  const moved = (nanos) => `${BigInt(nanos) + shift}`;
  return spans.map((span) => ({
    ...span,
    startTimeUnixNano: moved(span.startTimeUnixNano),
    endTimeUnixNano: moved(span.endTimeUnixNano),
  }));
}
