import { once } from "node:events";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { Client, credentials, status } from "@grpc/grpc-js";
import { DEFAULT_LIMITS } from "@headwater/model";
import { startServer } from "@headwater/server";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-grpc";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { decode, logsRequest, request, span, TRACE_ID, toProtobuf } from "../collector/src/testing/otlp.ts";
import { HEADWATER } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, spanIdsOf } from "./support/spans.ts";
import { exportWith, recordedCall, storedRecords } from "./support/telemetry.ts";

const TRACES = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
const LOGS = "/opentelemetry.proto.collector.logs.v1.LogsService/Export";
const METRICS = "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export";
const GZIP = { "grpc.default_compression_algorithm": 2 };

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService({ args: ["--grpc-port", "0", "--max-request-bytes", `${6 * 2 ** 20}`] });
});
afterAll(() => service.stop());

function caller(to = service, options = {}) {
  const client = new Client(new URL(to.grpcUrl()).host, credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
    ...options,
  });
  onTestFinished(() => client.close());
  const same = (bytes) => bytes;
  return (method, bytes) =>
    new Promise((resolve) =>
      client.makeUnaryRequest(method, same, same, bytes, (error, reply) =>
        resolve(error ? { code: error.code, details: error.details } : decode("Response", reply)),
      ),
    );
}

async function takenPort() {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  onTestFinished(() => other.close());
  return other.address().port;
}

test.each(["none", "gzip"])("the stock exporters' spans and logs are stored (compression %s)", async (compression) => {
  const { traceId, spanId, spans, logs } = await recordedCall();
  const settings = { url: service.grpcUrl(), compression };
  expect(await exportWith(new OTLPLogExporter(settings), logs)).toEqual({ code: 0 });
  expect(await exportWith(new OTLPTraceExporter(settings), spans)).toEqual({ code: 0 });
  expect(await storedRecords(service, traceId)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ signal: "span", spanId, name: "chat" }),
      expect.objectContaining({ signal: "log", spanId, body: { content: "Where is order A17?" } }),
    ]),
  );
});

test("one bad span gives a partial success, and an empty request succeeds", async () => {
  const call = caller();
  expect(await call(TRACES, toProtobuf(request(span(), span({ spanId: "ab" }))))).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage: expect.stringContaining("spans[1].spanId") },
  });
  expect(await call(TRACES, Buffer.alloc(0))).toEqual({});
});

test.each([
  ["INVALID_ARGUMENT", TRACES, Buffer.from("{oops"), "not valid OTLP protobuf"],
  ["INVALID_ARGUMENT", TRACES, toProtobuf(request(span({ spanId: "" }))), "spanId is missing"],
  ["INVALID_ARGUMENT", TRACES, toProtobuf(logsRequest({ traceId: TRACE_ID, timeUnixNano: 1 })), "logs, not traces"],
  ["INVALID_ARGUMENT", LOGS, toProtobuf(request(span())), "traces, not logs"],
  ["UNIMPLEMENTED", METRICS, Buffer.alloc(0), "not metrics"],
])("%s, with the cause: %#", async (code, method, bytes, words) => {
  expect(await caller()(method, bytes)).toEqual({ code: status[code], details: expect.stringContaining(words) });
});

test.each([{}, GZIP])("the size limit is ours and not the library's 4 MiB, with %j", async (options) => {
  const call = caller(service, options);
  const ofMiB = (size) => toProtobuf(request(otlpSpan({ attributes: { pad: "x".repeat(size * 2 ** 20) } })));
  expect(await call(TRACES, ofMiB(5))).toEqual({});
  expect(await call(TRACES, ofMiB(7))).toEqual({
    code: status.RESOURCE_EXHAUSTED,
    details: expect.stringMatching(/6291456|6 MiB/),
  });
});

test("on loopback, a call made under another host's name is refused", async () => {
  const call = caller(service, { "grpc.default_authority": "elsewhere.invalid" });
  expect(await call(TRACES, toProtobuf(request(span())))).toMatchObject({ code: status.PERMISSION_DENIED });
});

test("a stop keeps what was acknowledged, tells the rest to retry, and waits for no idle connection", async () => {
  const own = await startService();
  onTestFinished(() => own.stop());
  const idle = connect({ host: "127.0.0.1", port: Number(new URL(own.grpcUrl()).port), allowHalfOpen: true });
  onTestFinished(() => idle.destroy());
  idle.on("error", () => {});

  const call = caller(own);
  const spans = Array.from({ length: 40 }, () => otlpSpan({ traceId: TRACE_ID }));
  const calls = spans.map((one) => call(TRACES, toProtobuf(request(one))));
  await calls[0];
  expect(await own.kill("SIGTERM")).toMatchObject({ status: 0 });
  const replies = await Promise.all(calls);
  for (const { code } of replies) expect([undefined, status.UNAVAILABLE]).toContain(code);

  await own.start();
  const acknowledged = spans.filter((_, at) => replies[at].code === undefined).map(({ spanId }) => spanId);
  expect(spanIdsOf(await own.json(`/api/v1/runs/${TRACE_ID}/report`))).toEqual(acknowledged.sort());
});

test("HEADWATER_GRPC_PORT=off leaves gRPC out", async () => {
  const own = await startService({ env: { HEADWATER_GRPC_PORT: "off" } });
  onTestFinished(() => own.stop());
  expect((await own.fetch("/healthz")).status).toBe(200);
  expect(own.grpcUrl()).toBeUndefined();
});

test("a port that was asked for and is taken gets one sentence", async () => {
  const port = await takenPort();
  const data = join(service.dataDir, "second");
  expect(await runHeadwater(["serve", "--port", "0", "--grpc-port", `${port}`, "--data", data])).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^error: Port ${port} .* in use; .* --grpc-port\\.\n$`)),
  });
});

// In this process, since the command would try the real default port.
test("a port that was not asked for and is taken costs only a warning", async () => {
  const server = await startServer({
    host: "127.0.0.1",
    port: 0,
    grpc: { port: await takenPort(), required: false },
    dataDir: join(service.dataDir, "third"),
    distDir: dirname(HEADWATER),
    limits: DEFAULT_LIMITS,
    listWaitMs: 3000,
  });
  onTestFinished(() => server.close());
  expect(server).toMatchObject({ grpcUrl: undefined, warnings: [expect.stringMatching(/gRPC is off.*in use/)] });
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
});
