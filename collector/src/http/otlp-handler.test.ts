import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { DEFAULT_LIMITS } from "@headwater/model";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { describe, expect, it, onTestFinished } from "vitest";
import { Admission, otlpHttpHandler } from "../index.ts";
import { decode, encode, envelope, request, span, toProtobuf } from "../testing/otlp.ts";

const JSON_TYPE = "application/json";
const PROTOBUF = "application/x-protobuf";

async function start({ failures = 0 } = {}) {
  const stored = [];
  const accept = async (records) => {
    if (failures-- > 0) throw new Error("disk full");
    stored.push(...records);
  };
  const limits = { ...DEFAULT_LIMITS, requestBytes: 10_000 };
  const server = createServer(
    otlpHttpHandler({ signal: "traces", limits, accept, admission: new Admission(limits) }),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1/traces`;

  async function post(type, body, headers = {}) {
    const init = { method: "POST", body, headers: { "content-type": type, ...headers }, duplex: "half" };
    const response = await fetch(url, init);
    const bytes = Buffer.from(await response.arrayBuffer());
    const replyType = response.headers.get("content-type");
    const reply = replyType === PROTOBUF ? decode(response.ok ? "Response" : "RpcStatus", bytes) : JSON.parse(bytes);
    return { status: response.status, type: replyType, reply, retryAfter: response.headers.get("retry-after") };
  }
  return { url, stored, post };
}

describe("the stock exporters", () => {
  function finishedSpans() {
    const memory = new InMemorySpanExporter();
    const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(memory)] }).getTracer("t", "1");
    const cause = tracer.startSpan("lookup");
    cause.end();
    const attributes = { text: "注文 😀", count: -3, share: 0.5, paid: false, tags: ["a", "b"] };
    const effect = tracer.startSpan("refund", { attributes, links: [{ context: cause.spanContext() }] });
    effect.addEvent("retry", { attempt: 2 }).setStatus({ code: 2, message: "declined" }).end();
    return memory.getFinishedSpans();
  }
  const send = (exporter, spans) => new Promise((resolve) => exporter.export(spans, resolve));

  it("give equal records in JSON and protobuf, plain and gzipped", async () => {
    const { url, stored } = await start();
    const spans = finishedSpans();
    const results = [];
    for (const Exporter of [JsonExporter, ProtobufExporter]) {
      for (const compression of ["none", "gzip"]) {
        expect(await send(new Exporter({ url, compression }), spans)).toEqual({ code: 0 });
        results.push(stored.splice(0));
      }
    }
    for (const records of results) expect(records).toEqual(results[0]);
    const [seconds, nanos] = spans[1].startTime;
    expect(results[0][1]).toMatchObject({
      spanId: spans[1].spanContext().spanId,
      start: `${BigInt(seconds) * 10n ** 9n + BigInt(nanos)}`,
      attributes: spans[1].attributes,
      status: { code: "error", message: "declined" },
      events: [{ name: "retry", attributes: { attempt: 2 } }],
      links: [{ spanId: spans[0].spanContext().spanId }],
      resource: { "telemetry.sdk.language": "nodejs" },
      scope: { name: "t", version: "1" },
    });
  });

  it("try again after the store has failed, and lose nothing", async () => {
    const { url, stored } = await start({ failures: 1 });
    expect(await send(new ProtobufExporter({ url }), finishedSpans())).toEqual({ code: 0 });
    expect(stored).toHaveLength(2);
  });
});

describe.each([
  [JSON_TYPE, JSON.stringify],
  [PROTOBUF, toProtobuf],
])("replies in %s", (type, write) => {
  it("200 and nothing more, to good and to empty requests", async () => {
    const { post } = await start();
    for (const body of [write(request(span())), write({}), ""]) {
      expect(await post(type, body)).toEqual({ status: 200, type, reply: {}, retryAfter: null });
    }
  });

  it("partial success when one span is bad, and 400 when all are", async () => {
    const { post, stored } = await start();
    const bad = span({ spanId: "ab" });
    const fault = expect.stringContaining("spans[0].spanId must be 8 bytes");
    expect(await post(type, write(request(bad, span())))).toMatchObject({
      status: 200,
      reply: { partialSuccess: { rejectedSpans: "1", errorMessage: fault } },
    });
    expect(await post(type, write(request(bad)))).toMatchObject({ status: 400, type, reply: { message: fault } });
    expect(stored).toHaveLength(1);
  });

  it("503 with Retry-After when the store fails", async () => {
    const { post } = await start({ failures: 1 });
    expect(await post(type, write(request(span())))).toMatchObject({ status: 503, type, retryAfter: "1" });
  });

  it("413 for a large body: declared, streamed or compressed", async () => {
    const { post } = await start();
    const body = write(request(span({ name: "x".repeat(2_000_000) })));
    const message = "the request is over the limit of 10,000 bytes";
    expect(await post(type, body)).toMatchObject({ status: 413, type, reply: { message } });
    expect(await post(type, new Blob([body]).stream())).toMatchObject({ status: 413, reply: { message } });
    expect(await post(type, gzipSync(body), { "content-encoding": "gzip" })).toMatchObject({
      status: 413,
      reply: { message: `${message} after decompression` },
    });
  });

  it.each([
    [400, "{oops", {}, /not valid (JSON|OTLP protobuf)/],
    [400, "{}", { "content-encoding": "gzip" }, /not valid gzip/],
    [415, "{}", { "content-encoding": "br" }, /one of gzip, deflate/],
  ])("%i for %s with %j", async (status, body, headers, words) => {
    const { post } = await start();
    const reply = { message: expect.stringMatching(words) };
    expect(await post(type, body, headers)).toMatchObject({ status, type, reply });
  });
});

const points = { values: [{}] };
it.each([
  ["logs", JSON_TYPE, '{"resourceLogs":[]}'],
  ["metrics", JSON_TYPE, '{"resource_metrics":[]}'],
  ["logs", PROTOBUF, envelope(encode("Log", { timeUnixNano: 1, body: { stringValue: "hello" } }))],
  ["logs", PROTOBUF, envelope(encode("Log", { observedTimeUnixNano: 1 }))],
  ["metrics", PROTOBUF, envelope(encode("Metric", { name: "calls", sum: points }))],
  // This name and description have the lengths of a trace id and a span id.
  [
    "metrics",
    PROTOBUF,
    envelope(encode("Metric", { name: "http.server.time", description: "Duration", gauge: points })),
  ],
])("says that %s in %s are not traces", async (signal, type, body) => {
  const { post } = await start();
  const message = expect.stringContaining(`OTLP ${signal}, not traces`);
  expect(await post(type, body)).toMatchObject({ status: 400, type, reply: { message } });
});

it("refuses other content types and methods", async () => {
  const { post, url } = await start();
  const message = expect.stringContaining('not "text/plain"');
  expect(await post("text/plain", "{}")).toMatchObject({ status: 415, reply: { message } });
  expect((await fetch(url)).status).toBe(405);
});

it("warns when JSON holds something other than spans", async () => {
  const { post } = await start();
  expect((await post(JSON_TYPE, '{"messages":[]}')).reply.partialSuccess.errorMessage).toContain("no resourceSpans");
});

it.each([
  ["UTF-8", "utf8"],
  ["ISO-8859-1", "latin1"],
  ["utf-16", "utf16le"],
])("reads JSON with charset=%s", async (charset, encoding) => {
  const { post, stored } = await start();
  await post(
    `Application/JSON; charset=${charset}`,
    Buffer.from(JSON.stringify(request(span({ name: "é" }))), encoding),
  );
  expect(stored[0].name).toBe("é");
});
