import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { Client, credentials, status } from "@grpc/grpc-js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { metric } from "./support/metric.ts";
import { startService } from "./support/service.ts";
import { newTraceId, otlpRequest, otlpSpan, sendSpans } from "./support/spans.ts";

const MIB = 2 ** 20;
const PATIENTLY = { timeout: 30_000 };
const JSON_BODY = { "content-type": "application/json" };

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  // With a limit of 8 MiB, the budget is 40.
  const args = ["--max-request-bytes", `${8 * MIB}`, "--max-events", "10"];
  service = await startService({ args, env: { NODE_OPTIONS: "--max-old-space-size=160" } });
});
afterAll(() => service.stop());

const inFlight = () => metric(service, "headwater_request_bytes_in_flight");
const padded = (bytes) => otlpRequest([otlpSpan()]).padEnd(bytes);
const post = (path, body, headers = {}) =>
  service.fetch(path, { method: "POST", body, headers: { ...JSON_BODY, ...headers } });
const listed = async (id) => (await service.json("/api/v1/runs")).runs.find((run) => run.id === id);

/** Sends all of a request but its last byte. */
function almostSend(body) {
  const headers = { ...JSON_BODY, "content-length": body.length };
  const sending = request(`${service.url}/v1/traces`, { method: "POST", headers }).on("error", () => {});
  sending.write(body.slice(0, -1));
  return {
    abandon: () => sending.destroy(),
    finish: async () => (await once(sending.end(body.slice(-1)), "response"))[0].resume().statusCode,
  };
}

function callGrpc(bytes, options = {}) {
  const settings = { "grpc.enable_http_proxy": 0, ...options };
  const client = new Client(new URL(service.grpcUrl()).host, credentials.createInsecure(), settings);
  onTestFinished(() => client.close());
  const [method, same] = ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", (value) => value];
  return new Promise((resolve) => client.makeUnaryRequest(method, same, same, bytes, (error) => resolve(error?.code)));
}

test("what does not fit beside the requests in flight is refused for now, by every way in", async () => {
  const held = [8, 8, 8, 8, 7].map((size) => almostSend(padded(size * MIB)));
  await expect.poll(inFlight, PATIENTLY).toBeGreaterThan(39 * MIB);

  const large = padded(2 * MIB);
  const refusals = [
    await post("/v1/traces", large),
    await post("/v1/traces", gzipSync(large), { "content-encoding": "gzip" }),
    await post("/api/v1/import", large),
  ];
  expect(refusals.map((one) => [one.status, one.headers.get("retry-after")])).toEqual(Array(3).fill([503, "1"]));
  expect(await callGrpc(Buffer.from(large))).toBe(status.UNAVAILABLE);
  expect(await callGrpc(Buffer.from(large), { "grpc.default_compression_algorithm": 2 })).toBe(status.UNAVAILABLE);
  expect(await metric(service, 'headwater_overload_refusals_total{reason="bytes"}')).toBe(5);
  await sendSpans(service, [otlpSpan()]);

  expect(await held[0].finish()).toBe(200);
  for (const one of held) one.abandon();
  await expect.poll(inFlight, PATIENTLY).toBe(0);
  expect((await post("/v1/traces", large)).status).toBe(200);
});

test("a run over the limit is read in part, one far over it not at all, and both say so", async () => {
  const spans = (traceId, length) => Array.from({ length }, (_, at) => otlpSpan({ traceId, at }));
  const [over, farOver] = [newTraceId(), newTraceId()];
  await sendSpans(service, [...spans(over, 30), ...spans(farOver, 10_011)]);

  const refusal = /10011 records, far over the limit of 10 \(--max-events\)/;
  await expect.poll(async () => (await listed(farOver))?.headline, PATIENTLY).toMatch(refusal);
  const answer = await service.fetch(`/api/v1/runs/${farOver}/report`);
  expect(await answer.json()).toMatchObject({ status: 413, detail: expect.stringMatching(refusal) });
  await expect.poll(async () => (await listed(over))?.counts.events, PATIENTLY).toBe(10);
  expect((await service.json(`/api/v1/runs/${over}/report`)).gaps.map(({ kind }) => kind)).toContain("event-limit");
});

test("after SIGTERM it is not ready and takes nothing new, but answers what it has begun", async () => {
  const begun = almostSend(padded(100_000));
  await expect.poll(inFlight, PATIENTLY).toBeGreaterThan(100_000);
  const ended = service.kill("SIGTERM");
  await expect.poll(async () => (await service.fetch("/readyz")).status, PATIENTLY).toBe(503);
  expect((await service.fetch("/healthz")).status).toBe(200);
  expect((await post("/v1/traces", padded(0))).status).toBe(503);
  expect(await begun.finish()).toBe(200);
  expect((await ended).status).toBe(0);
});
