import { ATTR, DEFAULT_LIMITS, groupRuns, TraceRecord } from "@headwater/model";
import { describe, expect, it } from "vitest";
import { recordsOf } from "../testing/files.ts";
import { logsRequest, request, SPAN_ID, span, TRACE_ID, toProtobuf } from "../testing/otlp.ts";
import { encodeOtlpJson } from "./encode-json.ts";
import { decodeRequest, describeRejections } from "./request.ts";

const pair = (key, stringValue) => ({ key, value: { stringValue } });
const inSession = (id, fields = {}) => ({ attributes: [pair("session.id", id)], ...fields });

describe.each([
  ["JSON", (json) => json],
  ["protobuf", toProtobuf],
])("in %s", (_, write) => {
  const decode = (...logs) => decodeRequest("logs", write(logsRequest(...logs)), DEFAULT_LIMITS);

  it("a log record keeps its span, name, time and body", () => {
    const body = { kvlistValue: { values: [pair("content", "hi")] } };
    const ids = { traceId: TRACE_ID, spanId: SPAN_ID };
    const attributes = [pair("event.name", "older")];
    const { records } = decode(
      { ...ids, eventName: "newer", timeUnixNano: "5", observedTimeUnixNano: "9", body, attributes },
      { traceId: TRACE_ID, observedTimeUnixNano: "9", attributes },
    );
    expect(records.map((record) => TraceRecord.parse(record))).toMatchObject([
      { signal: "log", ...ids, name: "newer", start: "5", end: "5", body: { content: "hi" } },
      { signal: "log", spanId: "", name: "older", start: "9", end: "9" },
    ]);
  });

  it("a log record keeps its severity, if it states one", () => {
    const stated = [{ severityNumber: 17, severityText: "Error" }, { severityNumber: 9 }, { severityText: "loud" }, {}];
    const { records } = decode(...stated.map((fields) => ({ traceId: TRACE_ID, ...fields })));
    expect(records.map((record) => TraceRecord.parse(record).severity)).toEqual([
      { number: 17, text: "Error" },
      { number: 9, text: "" },
      { number: 0, text: "loud" },
      undefined,
    ]);
  });

  it("without a trace id, it shares a trace with its session, or else has one of its own", () => {
    const named = (timeUnixNano) => ({ eventName: "tick", timeUnixNano });
    const logs = [inSession("a", named("1")), inSession("a"), inSession("b"), named("1"), named("2")];
    const { records } = decode(...logs);
    const traces = records.map(({ traceId }) => traceId);
    expect(traces.map((id) => traces.indexOf(id))).toEqual([0, 0, 2, 3, 4]);
    expect([...groupRuns(records).keys()]).toEqual(["a", "b", traces[3], traces[4]]);
    expect(decode(...logs.toReversed()).records).toEqual(records.toReversed());
  });

  it("ordinary and bad log records are rejected, each with its reason", () => {
    const decoded = decode({ body: { stringValue: "listening" } }, { traceId: "ab" }, inSession("a"));
    expect(decoded.records).toHaveLength(1);
    expect(describeRejections(decoded)).toMatch(
      /^2 log records rejected: .*logRecords\[1\].traceId must be 16 bytes.*; 1 has no trace id/,
    );
  });
});

it("reads a severity by its name", () => {
  const [record] = recordsOf(logsRequest({ traceId: TRACE_ID, severity_number: "SEVERITY_NUMBER_WARN2" }));
  expect(record.severity).toEqual({ number: 14, text: "" });
});

it("cuts a long body, and says so", () => {
  const json = logsRequest({ traceId: TRACE_ID, body: { stringValue: "😀".repeat(9) } });
  const [record] = decodeRequest("logs", json, { ...DEFAULT_LIMITS, valueBytes: 10 }).records;
  expect(record.body).toBe("😀😀");
  expect(JSON.parse(record.attributes[ATTR.cut])).toMatchObject([{ key: "body", bytes: 36 }]);
});

it("spans and logs survive being written as OTLP JSON, in their order", () => {
  const log = { traceId: TRACE_ID, eventName: "said", body: { intValue: 0 }, severityNumber: 13, severityText: "W" };
  const records = recordsOf([request(span()), logsRequest(log, inSession("a")), request(span({ name: "last" }))]);
  expect(records.map(({ name }) => name)).toEqual(["step", "said", "last", ""]);
  expect(recordsOf(encodeOtlpJson(records))).toEqual(records);
});
