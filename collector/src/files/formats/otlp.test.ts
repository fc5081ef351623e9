import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { read, recordsOf } from "../../testing/files.ts";
import {
  encode,
  envelope,
  lengthPrefixed,
  logsRequest,
  request,
  span,
  TRACE_ID,
  toProtobuf,
} from "../../testing/otlp.ts";

const spans = request(span());
const logs = logsRequest({ traceId: TRACE_ID, eventName: "said", timeUnixNano: "7" });

it.each([
  ["Tempo's API", { trace: spans, metrics: {} }],
  ["Tempo's download", { batches: spans.resourceSpans }],
  ["Jaeger's third API", { result: spans }],
  ["protobuf", toProtobuf(spans)],
  ["gzipped protobuf", gzipSync(toProtobuf(spans))],
])("reads the same spans from %s", (_, content) => {
  expect(recordsOf(content)).toEqual(recordsOf(spans));
});

it("tells protobuf from JSON, though either may start with a line feed and a brace", () => {
  const firstBytes = new Set();
  for (let length = 0; length < 300; length++) {
    const json = request(span({ name: "x".repeat(length) }));
    firstBytes.add(toProtobuf(json).toString("latin1", 0, 2));
    expect(recordsOf(toProtobuf(json))).toEqual(recordsOf(`\n${JSON.stringify(json, null, 1).replace("{", "{\n")}`));
  }
  expect([...firstBytes]).toEqual(expect.arrayContaining(["\n{", "\n["]));
});

it("reads every signal that the Collector wrote to one file", () => {
  const metrics = envelope(encode("Metric", { name: "calls", sum: { values: [{}] } }));
  const file = read(lengthPrefixed(toProtobuf(spans), metrics, Buffer.alloc(0), toProtobuf(logs)));
  expect(file).toMatchObject({ format: "otlp-protobuf", warnings: [expect.stringContaining("metrics were left out")] });
  expect(file.batches).toEqual(read([spans, logs]).batches);
});

it("warns of a last request that is cut, wherever it is cut", () => {
  const bytes = lengthPrefixed(toProtobuf(spans), toProtobuf(logs));
  for (let end = toProtobuf(spans).length + 5; end < bytes.length; end++) {
    expect(read(bytes.subarray(0, end))).toEqual({
      ...read(toProtobuf(spans)),
      warnings: [expect.stringContaining("request 2 is cut off")],
    });
  }
});

it.each([
  [toProtobuf(spans).subarray(0, -3), "not valid OTLP protobuf"],
  [lengthPrefixed(toProtobuf(spans)).subarray(0, -3), "its first request is cut off"],
  [lengthPrefixed(Buffer.from("28b52ffd0000", "hex")), "compressed with zstd"],
])("says what is wrong with a file: %#", (content, message) => {
  expect(() => read(content)).toThrow(message);
});

it("finds a stray token in a long file", () => {
  const text = `{"resourceSpans":[],\n"pad":"${"x".repeat(2 ** 21)}",\n"b": oops, "c": 1, "d": 2}`;
  expect(() => read(text)).toThrow('line 3, column 6: not valid JSON: unexpected "o"');
});
