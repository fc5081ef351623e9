import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ATTR, DEFAULT_LIMITS, InputError, LimitError, TraceRecord } from "@headwater/model";
import { describe, expect, it } from "vitest";
import { realTraces } from "../../../test/support/real-traces.ts";
import { encodeOtlpJson, readTraceFile } from "../index.ts";
import { fixture, jsonLines, read, recordsOf } from "../testing/files.ts";
import { request, span } from "../testing/otlp.ts";

const utf16 = (text) => Buffer.from(text, "utf16le");

function expectRoundTrip(records) {
  for (const record of records) TraceRecord.parse(record);
  const { batches } = readTraceFile({ name: "other", bytes: Buffer.from(encodeOtlpJson(records)) });
  expect(batches.flatMap((batch) => batch.records)).toEqual(records);
}

describe.each(["openai-refund.json", "anthropic-invoice.json", "otlp-two-runs.jsonl"])("%s", (name) => {
  const text = fixture(name);

  it.each([
    ["a byte order mark", `\uFEFF${text}`],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["blank lines", `\n \n${text.replaceAll("\n", "\n\n")}`],
    ["UTF-16 LE", utf16(`\uFEFF${text}`)],
    ["UTF-16 BE", utf16(`\uFEFF${text}`).swap16()],
    ["unmarked UTF-16", utf16(text)],
    ["gzip", gzipSync(text)],
  ])("reads the same with %s", (_, variant) => {
    expect(read(variant)).toEqual(read(text));
  });

  it("survives being written as OTLP JSON", () => expectRoundTrip(recordsOf(text)));
});

describe("OTLP JSON", () => {
  const text = fixture("otlp-two-runs.jsonl");

  it("gives a batch for each run, from lines or from a list", () => {
    const file = read(text);
    expect(file).toMatchObject({ format: "otlp-json", warnings: [], batches: [{ whole: false }, { whole: false }] });
    expect(file.batches[1].records[0].resource).toEqual({ [ATTR.sourceFile]: "f.json", [ATTR.sourceIndex]: 1 });
    expect(read(`[${text.trim().replace("\n", ",")}]`)).toEqual(file);
  });

  it("warns of a last line that is cut, wherever it is cut", () => {
    const bytes = Buffer.from(text.trim());
    for (let end = bytes.indexOf("\n") + 2; end < bytes.length; end++) {
      const { warnings, batches } = read(bytes.subarray(0, end));
      expect([warnings, batches.length]).toEqual([[expect.stringContaining("f.json: line 2 is cut off")], 1]);
    }
  });

  it("keeps the good spans, and warns of bad ones and of other signals", () => {
    const { warnings, batches } = read(jsonLines([request(span(), span({ spanId: "" })), { resourceMetrics: [] }]));
    expect(batches[0].records).toHaveLength(1);
    expect(warnings).toEqual([
      expect.stringMatching(/^f.json: line 1: 1 span rejected: .*spans\[1\].spanId/),
      expect.stringContaining("OTLP metrics were left out"),
    ]);
  });
});

it("warns of bytes that are not UTF-8", () => {
  const { warnings } = read(Buffer.from('[{"role":"user","content":"café"}]', "latin1"));
  expect(warnings).toEqual([expect.stringContaining("not UTF-8")]);
});

it("reads the NaN and Infinity that Python writes", () => {
  const line = String.raw`{"reward": NaN, "messages": [{"role": "user", "content": ["a \"NaN\" \\", -Infinity]}]}`;
  const { batches } = read(`${line}\n${line}`);
  expect(batches[1].records[1].attributes[ATTR.input]).toBe('a "NaN" \\\n-Infinity');
});

it("limits what gzip may unpack to", () => {
  expect(() => read(gzipSync(" ".repeat(2000)), { ...DEFAULT_LIMITS, requestBytes: 1000 })).toThrow(LimitError);
});

const hello = '{"role":"user","content":"hi"}';
it.each([
  [" \n", "the file is empty"],
  ["id,name\n1,a", "it does not start as JSON does. Headwater reads OTLP JSON"],
  ['{"rows":[]}', "it holds no spans or messages in a known form. Headwater reads OTLP JSON"],
  ['{\n "a": 1,\n "b": oops\n}', 'line 3, column 7: not valid JSON: unexpected "o"'],
  ['{\n "a": 1\n "b": 2}', "line 3, column 2: not valid JSON: expected ','"],
  ['{\n "messages": [\n', "line 2, column 15: not valid JSON: it ends too early"],
  [`${hello}\n{"role":\n${hello}`, "line 2, column 9: not valid JSON"],
  [`${hello}\n\nnonsense`, "line 3, column 2: not valid JSON"],
  [`${hello}\n{"content":"x"}`, "line 2: role is missing"],
  [`[{"traj":[${hello}]},{"traj":[{"role":"wizard"}]}]`, "[1].traj[0].role must be user, assistant"],
  [`[{"traj":[${hello}]},{"steps":[]}]`, "[1] has no list of messages"],
  ['{"messages":"hi"}', 'messages must be a list, not "hi"'],
  ['{"messages":[]}', "the file holds no messages"],
  [`[${hello},7]`, "[1] must be an object, not 7"],
  ['[{"role":"user","words":["hi"]}]', "[0].content is missing"],
  ['[{"role":"assistant","tool_calls":[{"function":{}}]}]', "[0].tool_calls[0].function.name is missing"],
  [`[{"role":"user","content":${"[".repeat(50_000)}${"]".repeat(50_000)}}]`, "[0] is over the limit of 128 levels"],
  ['{"resourceSpans":{}}', "resourceSpans must be a list"],
  ['[{"resourceSpans":[]},{"a":1}]', "[1] has no resourceSpans"],
  ['{"resourceMetrics":[]}', "OTLP metrics were left out"],
  [request(span({ traceId: "x" })), "1 span rejected: resourceSpans[0].scopeSpans[0].spans[0].traceId"],
])("names the file and the fault: %#", (content, message) => {
  expect(() => read(content)).toThrow(InputError);
  expect(() => read(content)).toThrow(`f.json: ${message}`);
});

it.for(["chat", "otlp"])("reads the real %s traces without a warning", (folder, context) => {
  const traces = realTraces(context, folder);
  for (const name of readdirSync(traces)) {
    const { warnings, batches } = read(readFileSync(join(traces, name)));
    expect(warnings).toEqual([]);
    expectRoundTrip(batches.flatMap(({ records }) => records));
  }
});
