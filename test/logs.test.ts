import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { OTLPLogExporter as JsonExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtobufExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { decode, lengthPrefixed, logsRequest, request, toProtobuf } from "../collector/src/testing/otlp.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, sendSpans } from "./support/spans.ts";
import { exportWith, recordedCall, storedRecords } from "./support/telemetry.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

async function post(path, body) {
  const isProtobuf = Buffer.isBuffer(body);
  const response = await service.fetch(path, {
    method: "POST",
    headers: { "content-type": isProtobuf ? "application/x-protobuf" : "application/json" },
    body: isProtobuf ? body : JSON.stringify(body),
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const reply = isProtobuf ? decode(response.ok ? "Response" : "RpcStatus", bytes) : JSON.parse(bytes);
  return { status: response.status, ...reply };
}

const inSession = (id, eventName) => ({
  eventName,
  timeUnixNano: "1700000000500000000",
  attributes: [{ key: "session.id", value: { stringValue: id } }],
});
const namesIn = async (run) => (await storedRecords(service, run)).map(({ name }) => name).sort();

test("the stock exporters deliver one and the same record, in JSON and protobuf", async () => {
  const { traceId, spanId, logs } = await recordedCall("注文 A17 はどこ?");
  await sendSpans(service, [otlpSpan({ traceId, spanId, attributes: { "gen_ai.operation.name": "chat" } })]);
  for (const Exporter of [JsonExporter, ProtobufExporter]) {
    const exporter = new Exporter({ url: `${service.url}/v1/logs`, compression: "gzip" });
    expect(await exportWith(exporter, logs)).toEqual({ code: 0 });
  }
  expect((await storedRecords(service, traceId)).filter(({ signal }) => signal === "log")).toMatchObject([
    { spanId, name: "gen_ai.user.message", body: { content: "注文 A17 はどこ?" } },
  ]);
});

test("logs without a trace join the run of their session's spans", async () => {
  const logs = logsRequest(inSession("s-1", "first"), inSession("s-1", "second"));
  expect(await post("/v1/logs", logs)).toEqual({ status: 200 });
  await sendSpans(service, [otlpSpan({ attributes: { "session.id": "s-1" } })]);
  expect(await namesIn("s-1")).toEqual(["first", "second", "step"]);
});

test("an ordinary application log is rejected by partial success, which says why", async () => {
  const plain = { timeUnixNano: "1", body: { stringValue: "listening" } };
  const errorMessage = expect.stringContaining("no trace id, run or session id, or event name");
  expect(await post("/v1/logs", logsRequest(plain, inSession("s-2", "kept")))).toEqual({
    status: 200,
    partialSuccess: { rejectedLogRecords: "1", errorMessage },
  });
  expect(await namesIn("s-2")).toEqual(["kept"]);
  expect(await post("/v1/logs", toProtobuf(logsRequest(plain)))).toMatchObject({
    status: 200,
    partialSuccess: { errorMessage },
  });
});

test.each([
  ["/v1/logs", request(otlpSpan()), 400, "this is OTLP traces, not logs"],
  ["/v1/logs", logsRequest({ traceId: "ab", timeUnixNano: "1" }), 400, "logRecords[0].traceId must be 16 bytes"],
  ["/v1/traces", logsRequest(inSession("s-3", "lost")), 400, "this is OTLP logs, not traces"],
  ["/v1/metrics", {}, 404, "takes traces and logs, not metrics"],
])("%s refuses in words, in either encoding: %#", async (path, json, status, words) => {
  for (const body of [json, toProtobuf(json)]) {
    expect(await post(path, body)).toMatchObject({ status, message: expect.stringContaining(words) });
  }
});

test("import carries a file's logs along with its spans", async () => {
  const spans = request(otlpSpan({ attributes: { "session.id": "s-4" } }));
  const file = join(service.dataDir, "collector.bin");
  writeFileSync(file, lengthPrefixed(toProtobuf(spans), toProtobuf(logsRequest(inSession("s-4", "said")))));
  const { stdout } = await runHeadwater(["import", file, "--json", "--url", service.url]);
  expect(JSON.parse(stdout)).toEqual({ runIds: ["s-4"], records: 2, newRecords: 2, warnings: [] });
  expect(await namesIn("s-4")).toEqual(["said", "step"]);
});
