// deploy/otel-collector.yaml, in the real OpenTelemetry Collector. Only its ports and its own telemetry are changed.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { Admin, ConfigResourceTypes } from "@platformatic/kafka";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "../stack/daemon.mjs";
import { deployment, metric, PATIENTLY, useStack } from "../stack/deployment.ts";
import { withKey } from "../support/keys.ts";
import { ROOT, run, start } from "../support/process.ts";
import { startService } from "../support/service.ts";
import { newTraceId, otlpRequest, otlpSpan, toolSpan } from "../support/spans.ts";

const PROGRAM = join(ROOT, "node_modules/.cache/headwater-otelcol");
const BUILD_MS = 30 * 60_000;

beforeAll(async () => {
  const { status, stderr } = await run("go", ["build", "-o", PROGRAM, "."], { cwd: import.meta.dirname });
  expect(status, stderr).toBe(0);
}, BUILD_MS);

async function startCollector(env, settings = {}) {
  const [grpc, http] = [await freePort(), await freePort()];
  const changes = Object.entries({
    "receivers::otlp::protocols::grpc::endpoint": `127.0.0.1:${grpc}`,
    "receivers::otlp::protocols::http::endpoint": `127.0.0.1:${http}`,
    "service::telemetry::metrics::level": "none",
    ...settings,
  }).map(([name, value]) => `--config=yaml:${name}: ${JSON.stringify(value)}`);
  const { child, output, ended } = start(PROGRAM, ["--config=deploy/otel-collector.yaml", ...changes], { env });
  onTestFinished(async () => void (child.kill("SIGKILL") && (await ended)));
  await expect.poll(() => output.stderr, PATIENTLY).toContain("Everything is ready");
  async function post(signal, body) {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body };
    const response = await fetch(`http://127.0.0.1:${http}/v1/${signal}`, init);
    return { status: response.status, text: await response.text() };
  }
  return { grpcUrl: `http://127.0.0.1:${grpc}`, post, send: (spans) => post("traces", otlpRequest(spans)) };
}

async function startHeadwater(env = {}) {
  const service = await startService({ env });
  onTestFinished(() => service.stop());
  return service;
}

const noise = (bytes) => randomBytes(bytes / 2).toString("hex");
const STORED = { status: 200 };

/** One trace, with a tool result of each size. */
function reads(sizes) {
  const traceId = newTraceId();
  return sizes.map((bytes, at) => toolSpan("read", { at }, noise(bytes), { traceId, at }));
}

function logs(sizes) {
  const traceId = newTraceId();
  const logRecords = sizes.map((bytes) => ({ traceId, timeUnixNano: "1", body: { stringValue: noise(bytes) } }));
  return JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
}

describe("over HTTP", () => {
  const accepted = (service) => metric(service, 'headwater_records_total{result="accepted"}');

  test("with no key set, spans and logs are stored by the time that the agent is answered", async () => {
    const service = await startHeadwater();
    const collector = await startCollector({ HEADWATER_URL: service.url });
    expect(await collector.send([otlpSpan()])).toMatchObject(STORED);
    expect(await collector.post("logs", logs([10]))).toMatchObject(STORED);
    const exporter = new OTLPTraceExporter({ url: collector.grpcUrl });
    const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
    provider.getTracer("agent").startSpan("step").end();
    await provider.shutdown();
    expect(await accepted(service)).toBe(3);
  });

  test("the agent hears of a wrong key and of an outage, so that it can keep its spans", async () => {
    const key = randomBytes(32).toString("hex");
    const service = await startHeadwater({ HEADWATER_ADMIN_KEY: key, HEADWATER_AUTH: "required" });
    const [right, wrong] = await Promise.all(
      [key, "wrong"].map((one) => startCollector({ HEADWATER_URL: service.url, HEADWATER_API_KEY: one })),
    );
    expect(await wrong.send([otlpSpan()])).toMatchObject({ status: 401 });
    expect(await right.send([otlpSpan()])).toMatchObject(STORED);
    expect((await withKey(service, key).json("/api/v1/runs")).runs).toHaveLength(1);
    await service.kill();
    expect(await right.send([otlpSpan()])).toMatchObject({ status: 503 });
  });

  test("a request over Headwater's default limit is split", async () => {
    const service = await startHeadwater();
    const collector = await startCollector({ HEADWATER_URL: service.url });
    expect(await collector.send(reads(Array(70).fill(2 ** 20)))).toMatchObject(STORED);
    expect(await accepted(service)).toBe(70);
  });

  test("it follows a lower limit, and the agent hears of a span that is over it", async () => {
    const limit = { HEADWATER_MAX_REQUEST_BYTES: "100000" };
    const service = await startHeadwater(limit);
    const collector = await startCollector({ HEADWATER_URL: service.url, ...limit });
    const answer = await collector.send(reads([60_000, 200_000, 60_000]));
    expect(answer).toEqual({ status: 503, text: expect.stringContaining("single span exceeds the max size") });
    expect(await accepted(service)).toBe(2);
  });
});

describe.each([
  ["otlp_http", ["none", "gzip", "zlib", "deflate", "zstd", "snappy", "x-snappy-framed", "lz4"]],
  ["otlp_grpc", ["none", "gzip", "zstd", "snappy"]],
])("with the exporter %s", (exporter, compressions) => {
  const key = randomBytes(32).toString("hex");
  const limit = 6_000_000;
  let service: Awaited<ReturnType<typeof startService>>;
  beforeAll(async () => {
    const env = { HEADWATER_ADMIN_KEY: key, HEADWATER_AUTH: "required", HEADWATER_MAX_REQUEST_BYTES: `${limit}` };
    service = await startService({ env });
    return () => service.stop();
  });
  const startWith = (compression, apiKey = key) =>
    startCollector(
      { HEADWATER_URL: service.url, HEADWATER_GRPC: new URL(service.grpcUrl()).host, HEADWATER_API_KEY: apiKey },
      {
        [`exporters::${exporter}::compression`]: compression,
        "service::pipelines::traces::exporters": [exporter],
        "service::pipelines::logs::exporters": [exporter],
      },
    );

  test.each(compressions)("%s arrives whole, and the limit holds after decompression", async (compression) => {
    const collector = await startWith(compression);
    const [traceId, result] = [newTraceId(), `${noise(2000)} ${"The order was paid. ".repeat(200)}`];
    const filler = reads(Array(5).fill(1_000_000));
    expect(await collector.send([...filler, toolSpan("read", {}, result, { traceId })])).toMatchObject(STORED);
    expect(await collector.post("logs", logs([10]))).toMatchObject(STORED);
    const bundle = await withKey(service, key).json(`/api/v1/runs/${traceId}/bundle`);
    expect(bundle.traces[0].entries[0].records[0].content).toContain(result);

    const refused = await collector.send([toolSpan("read", {}, "x".repeat(2 * limit))]);
    expect(refused.text).toMatch(compression === "none" ? /limit|larger than max/ : /over the limit .* after decomp/);
  });

  test("the agent hears of a wrong key", async () => {
    expect(await (await startWith("gzip", "wrong")).send([otlpSpan()])).toMatchObject({ status: 401 });
  });
});

describe("through Kafka", () => {
  const stack = useStack();

  async function startBoth(settings = {}) {
    const headwater = deployment(stack);
    const [traces, logs] = ["spans", "logs"].map((name) => `${headwater.name}-${name}`);
    await headwater.start("writer", { HEADWATER_KAFKA_OTLP_TOPICS: `${traces},${logs}` });
    const collector = await startCollector(
      { KAFKA_BROKER: stack.kafka.brokers },
      {
        "exporters::kafka::traces::topic": traces,
        "exporters::kafka::logs::topic": logs,
        "service::pipelines::traces::exporters": ["kafka"],
        "service::pipelines::logs::exporters": ["kafka"],
        ...settings,
      },
    );
    return { collector, traces, stored: async () => Number(await headwater.sql("SELECT count() FROM records FINAL")) };
  }

  test.each(["none", "lz4", "snappy", "zstd", "gzip"])(
    "a batch over the message limit is split, in %s",
    async (codec) => {
      const { collector, stored } = await startBoth({ "exporters::kafka::producer::compression": codec });
      const sizes = [980_000, ...Array(30).fill(100_000)];
      expect(await collector.send(reads(sizes))).toMatchObject(STORED);
      expect(await collector.post("logs", logs(sizes))).toMatchObject(STORED);
      await expect.poll(stored, PATIENTLY).toBe(2 * sizes.length);
    },
  );

  test("the agent hears of a span that is larger than a message, and the others are stored", async () => {
    const { collector, stored } = await startBoth();
    const answer = await collector.send(reads([1000, 2_000_000, 1000]));
    expect(answer).toEqual({ status: 503, text: expect.stringContaining("single span exceeds the max size") });
    await expect.poll(stored, PATIENTLY).toBe(2);
  });

  test("such a span gets through with the three limits raised", async () => {
    const { collector, traces, stored } = await startBoth({
      "exporters::kafka::producer::max_message_bytes": 5_000_000,
      "exporters::kafka::sending_queue::batch::max_size": 4_990_000,
    });
    const admin = new Admin({ clientId: "test", bootstrapBrokers: [stack.kafka.brokers] });
    onTestFinished(() => admin.close());
    const configs = [{ name: "max.message.bytes", value: "5100000" }];
    await admin.alterConfigs({
      resources: [{ resourceType: ConfigResourceTypes.TOPIC, resourceName: traces, configs }],
    });
    const spans = reads([2_000_000]);
    await expect.poll(() => collector.send(spans), PATIENTLY).toMatchObject(STORED);
    await expect.poll(stored, PATIENTLY).toBe(1);
  });

  test("the agent hears that Kafka is down", async () => {
    const { collector } = await startBoth();
    await stack.kafka.kill();
    expect(await collector.send([otlpSpan()])).toMatchObject({ status: 503 });
  });
});
