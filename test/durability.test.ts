import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterAll, beforeAll, expect, test } from "vitest";
import { run } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { newTraceId, otlpSpan, sendSpans, spanIdsOf } from "./support/spans.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const stored = async (id) => spanIdsOf(await service.json(`/api/v1/runs/${id}/report`));

test.each([
  ["protobuf", ProtobufExporter],
  ["JSON", JsonExporter],
])("a stock %s exporter's spans are all there after SIGKILL straight after the 200", async (_, Exporter) => {
  const exporter = new Exporter({ url: `${service.url}/v1/traces`, compression: "gzip" });
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
  const tracer = provider.getTracer("durability");
  const root = tracer.startSpan("root");
  const spans = Array.from({ length: 499 }, (_, n) => tracer.startSpan(`${n}`, {}, trace.setSpan(ROOT_CONTEXT, root)));
  for (const span of [...spans, root]) span.end();
  await provider.forceFlush();
  await service.kill("SIGKILL");
  await provider.shutdown();

  await service.start();
  const { traceId } = root.spanContext();
  expect(await stored(traceId)).toEqual([...spans, root].map((span) => span.spanContext().spanId).sort());
  // It was killed before it could analyse the run, so this is the catching up.
  await expect
    .poll(async () => (await service.json(`/api/v1/runs?text=${traceId}`)).total, { timeout: 30_000 })
    .toBe(1);
});

// SIGABRT is how Node crashes. The embedded engine would catch it, and leave the process half alive.
test.each(["SIGKILL", "SIGABRT", "SIGTERM"])("%s amid writes loses nothing that was acknowledged", async (signal) => {
  const traceId = newTraceId();
  const acknowledged = [];
  let ended: ReturnType<typeof service.kill> | undefined;
  const client = async () => {
    for (;;) {
      const span = otlpSpan({ traceId });
      await sendSpans(service, [span]);
      if (acknowledged.push(span.spanId) === 100) ended = service.kill(signal);
    }
  };
  await Promise.allSettled(Array.from({ length: 8 }, client));
  const { status, stderr } = await ended;

  await service.start();
  const found = await stored(traceId);
  expect(found).toEqual(expect.arrayContaining(acknowledged));
  if (signal === "SIGTERM") {
    // It drained: every request that it began, it also answered.
    expect([status, found.length]).toEqual([0, acknowledged.length]);
    expect(stderr).not.toMatch(/error/i);
  }
});

test("a data directory in use gets one sentence", async () => {
  const { status, stderr } = await runHeadwater(["serve", "--port", "0", "--data", service.dataDir]);
  expect(status).toBe(2);
  expect(stderr).toContain(`${service.dataDir} is in use by another Headwater process`);
  expect(stderr.trim().split("\n")).toHaveLength(1);
  expect(await service.json("/readyz")).toEqual({ status: "ok" });
});

test.runIf(process.platform === "linux")("under a limit on file size, nothing is acknowledged and lost", async () => {
  const limit = (bytes) => run("prlimit", [`--pid=${service.pid()}`, `--fsize=${bytes}:`]);
  const [before, during] = [otlpSpan(), otlpSpan({ attributes: { scan: randomBytes(50_000).toString("hex") } })];
  await sendSpans(service, [before]);
  await limit(20_000);
  await expect(sendSpans(service, [during])).rejects.toThrow("gave 503");
  expect((await service.fetch("/readyz")).status).toBe(503);
  expect(await stored(before.traceId)).toEqual([before.spanId]);
  expect(service.stderr()).toContain("EFBIG");
  expect(await (await service.fetch("/metrics")).text()).toMatch(/^headwater_disk_faults_total [1-9]/m);

  await limit("unlimited");
  await expect.poll(async () => (await service.fetch("/readyz")).status, { timeout: 30_000 }).toBe(200);
  await sendSpans(service, [during]);
  expect(await stored(during.traceId)).toEqual([during.spanId]);
});

test("a start that is refused for a lost secret writes no other", async () => {
  const file = join(service.dataDir, "secret");
  await service.kill("SIGTERM");
  renameSync(file, `${file}.kept`);
  await expect(service.start()).rejects.toThrow("made with a secret that this process lacks");
  expect(existsSync(file)).toBe(false);
  renameSync(`${file}.kept`, file);
  await service.start();
});

test("a killed owner leaves no lock, even if another process has its id now", async () => {
  await service.kill("SIGKILL");
  const lockFile = join(service.dataDir, "clickhouse", "status");
  writeFileSync(lockFile, readFileSync(lockFile, "utf8").replace(/PID: \d+/, `PID: ${process.pid}`));
  await service.start();
  expect(await service.json("/readyz")).toEqual({ status: "ok" });
  expect(service.stderr()).not.toMatch(/exception|error/i);
});

test("a port in use gets one sentence", async () => {
  const { port } = new URL(service.url);
  const { status, stderr } = await runHeadwater(["serve", "--port", port, "--data", join(service.dataDir, "other")]);
  expect(status).toBe(2);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(`Port ${port} on 127.0.0.1 is already in use`)]);
});

test("a store that cannot write is not ready, and acknowledges nothing until it can again", async () => {
  const tables = join(service.dataDir, "clickhouse", "store");
  const spans = [otlpSpan()];
  renameSync(tables, `${tables}-away`);
  writeFileSync(tables, "");

  expect((await service.fetch("/healthz")).status).toBe(200);
  expect((await service.fetch("/readyz")).status).toBe(503);
  await expect(sendSpans(service, spans)).rejects.toThrow("gave 503");

  rmSync(tables);
  renameSync(`${tables}-away`, tables);
  await expect.poll(async () => (await service.fetch("/readyz")).status, { timeout: 30_000 }).toBe(200);
  await sendSpans(service, spans);
  expect(await stored(spans[0].traceId)).toEqual([spans[0].spanId]);
});
