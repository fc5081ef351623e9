import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { field } from "../collector/src/testing/otlp.ts";
import { startService } from "./support/service.ts";
import { newTraceId, otlpRequest, otlpSpan, sendSpans, spanIdsOf, toolSpan } from "./support/spans.ts";

const MIB = 2 ** 20;

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  // Far too little to hold any of the crowded requests below once parsed.
  service = await startService({ env: { NODE_OPTIONS: "--max-old-space-size=512" } });
});
afterAll(() => service.stop());

async function post(path, body) {
  const type = Buffer.isBuffer(body) ? "application/x-protobuf" : "application/json";
  // Making the next body can outlast a kept-alive connection.
  const headers = { "content-type": type, "content-encoding": "gzip", connection: "close" };
  const response = await service.fetch(path, { method: "POST", headers, body: gzipSync(body, { level: 1 }) });
  return { status: response.status, text: await response.text() };
}

const repeated = (bytes, times) => Buffer.alloc(bytes.length * times, bytes);
const empties = (number, times) => repeated(field(number, Buffer.alloc(0)), times);
const inScope = (items) => field(1, field(2, items));
const jsonSpans = (times) => `{"resourceSpans":[{"scopeSpans":[{"spans":[${"{},".repeat(times)}{}]}]}]}`;

function sharingLongResource() {
  const request = JSON.parse(otlpRequest(Array.from({ length: 2000 }, () => otlpSpan())));
  request.resourceSpans[0].resource.attributes[0].value.stringValue = "x".repeat(4 * MIB);
  return JSON.stringify(request);
}

test.each([
  ["64 MiB and a byte", "64 MiB after decompression", () => " ".repeat(64 * MIB + 1)],
  ["30 million empty spans", "131,072 records", () => inScope(empties(2, 30e6))],
  ["20 million empty spans in JSON", "4,194,304 fields", () => jsonSpans(20e6)],
  ["200,000 empty spans in JSON", "131,072 records", () => jsonSpans(200_000)],
  ["4 million empty scopes", "131,072 scopes", () => field(1, empties(2, 4e6))],
  ["a span with 30 million events", "524,288 span events", () => inScope(field(2, empties(11, 30e6)))],
  ["a span with 30 million attributes", "4,194,304 fields", () => inScope(field(2, empties(9, 30e6)))],
  ["30 million opening brackets", "4,194,304 fields", () => "[".repeat(30e6)],
  ["small spans that share a long resource", "counted once for each record", sharingLongResource],
])("%s: refused with the limit's name, as a request and as a file", async (_, limit, make) => {
  const body = make();
  for (const path of ["/v1/traces", "/api/v1/import"]) {
    expect(await post(path, body)).toEqual({ status: 413, text: expect.stringContaining(limit) });
  }
});

test.each([
  ["131,072 records", () => `{"traceID":"1","spans":[${"0,".repeat(1e6)}0]}`],
  ["131,072 lines", () => "{}\n".repeat(1e6)],
  ["131,072 records", () => `[${'{"role":"user","content":""},'.repeat(1e6)}{"role":"user","content":""}]`],
  ["131,072 records", () => `[${'[{"role":"user","content":""}],'.repeat(1e6)}[]]`],
])("a crowded file is refused at %s: %#", async (limit, make) => {
  expect(await post("/api/v1/import", make())).toEqual({ status: 413, text: expect.stringContaining(limit) });
});

test("a value over 16 MiB is cut, with its length and hash kept, and the spans beside it are whole", async () => {
  const traceId = newTraceId();
  const huge = `x${"😀".repeat(5 * MIB)}`;
  const spans = [
    otlpSpan({ traceId }),
    otlpSpan({ traceId, name: "big", attributes: { huge } }),
    otlpSpan({ traceId }),
  ];
  expect(await sendSpans(service, spans)).toEqual({});
  const report = await service.json(`/api/v1/runs/${traceId}/report`);
  expect(spanIdsOf(report)).toHaveLength(3);
  expect(report.gaps.map(({ kind }) => kind)).toContain("content-cut");

  const [{ attributes }] = (await service.json(`/api/v1/runs/${traceId}/events/big`)).records;
  expect(attributes.huge === `x${"😀".repeat(4 * MIB - 1)}`).toBe(true);
  expect(JSON.parse(attributes["headwater.cut"])).toEqual([
    { key: "huge", bytes: 20 * MIB + 1, sha256: createHash("sha256").update(huge).digest("hex") },
  ]);
});

test("128 levels in a value are taken, and a span with more is rejected alone", async () => {
  const traceId = newTraceId();
  const nested = (levels) => (levels === 0 ? { intValue: 1 } : { arrayValue: { values: [nested(levels - 1)] } });
  const [fits, over] = [128, 129].map((levels) => ({
    ...otlpSpan({ traceId }),
    attributes: [{ key: "k", value: nested(levels) }],
  }));
  expect(await sendSpans(service, [fits, over])).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage: expect.stringContaining("limit of 128 levels") },
  });
  expect(spanIdsOf(await service.json(`/api/v1/runs/${traceId}/report`))).toEqual([fits.spanId]);
});

test("JSON of any depth inside a string is answered about", async () => {
  const deep = `${'{"a":['.repeat(50_000)}"ORD-55213"${"]}".repeat(50_000)}`;
  const span = toolSpan("delete_order", deep, deep);
  await sendSpans(service, [span]);
  for (const question of ["report", "why", "events/delete_order"]) {
    expect((await service.fetch(`/api/v1/runs/${span.traceId}/${question}`)).status).toBe(200);
  }
});

test("each limit can be set, and a run over the limit of events names it", async () => {
  const own = await startService({
    args: ["--max-events", "3", "--max-value-bytes", "40"],
    env: { HEADWATER_MAX_REQUEST_BYTES: "5000", HEADWATER_MAX_VALUE_DEPTH: "1" },
  });
  onTestFinished(() => own.stop());
  const traceId = newTraceId();
  const spans = (count) => Array.from({ length: count }, (_, at) => otlpSpan({ traceId, at, name: "n".repeat(50) }));
  await expect(sendSpans(own, spans(50))).rejects.toThrow(/413.*5,000 bytes/);
  const attributes = [{ key: "k", value: { arrayValue: { values: [{ arrayValue: {} }] } } }];
  await expect(sendSpans(own, [{ ...otlpSpan(), attributes }])).rejects.toThrow(/400.*limit of 1 level/);

  await sendSpans(own, spans(5));
  const { events, gaps } = await own.json(`/api/v1/runs/${traceId}/report`);
  expect(events.map(({ name }) => name)).toEqual(Array(3).fill("n".repeat(40)));
  expect(gaps).toContainEqual(expect.objectContaining({ kind: "event-limit", message: expect.stringContaining("3") }));
});
