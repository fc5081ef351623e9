import { createHash } from "node:crypto";
import { ATTR, DEFAULT_LIMITS, parseJson, TraceRecord } from "@headwater/model";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { encode, envelope, field, request, SPAN_ID, span, TRACE_ID, toProtobuf, withValue } from "../testing/otlp.ts";
import { encodeOtlpJson } from "./encode-json.ts";
import { decodeRequest } from "./request.ts";

const decode = (message, limits = {}) => decodeRequest("traces", message, { ...DEFAULT_LIMITS, ...limits });
const only = (fields, limits) => decode(request(fields), limits).records[0];
const bareSpan = encode("Span", { traceId: Buffer.from(TRACE_ID, "hex"), spanId: Buffer.from(SPAN_ID, "hex") });

describe("spellings", () => {
  it("reads snake_case, base64 and upper-case ids, enum names and long numbers as the canonical form", () => {
    const loose = parseJson(`{"resource_spans":[{"scope_spans":[{"spans":[{
      "trace_id":"${Buffer.from(TRACE_ID, "hex").toString("base64")}", "span_id":"${SPAN_ID.toUpperCase()}",
      "parent_span_id":"0000000000000000", "name":"step", "kind":"SPAN_KIND_CLIENT", "unheard_of":[1],
      "status":{"code":"STATUS_CODE_ERROR"}, "start_time_unix_nano":1767225600000000001, "dropped_events_count":2,
      "attributes":[{"key":"k","value":{"int_value":9007199254740993}}]}]}]}]}`);
    const canonical = {
      ...withValue({ intValue: "9007199254740993" }),
      kind: 3,
      status: { code: 2 },
      startTimeUnixNano: "1767225600000000001",
      droppedEventsCount: 2,
    };
    expect(decode(loose).records).toEqual([only(canonical)]);
    expect(only(canonical)).toMatchObject({ start: "1767225600000000001", end: "0", dropped: 2, parentSpanId: "" });
  });

  it("reads Tempo's older names", () => {
    const scopes = [{ instrumentationLibrary: { name: "lib" }, spans: [span()] }];
    expect(decode({ batches: [{ instrumentationLibrarySpans: scopes }] }).records[0].scope.name).toBe("lib");
  });

  it.each([
    [{ intValue: "-9223372036854775808" }, "-9223372036854775808"],
    [{ intValue: "0" }, 0],
    [{ doubleValue: "NaN" }, "NaN"],
    [{ doubleValue: "-Infinity" }, "-Infinity"],
    [{ boolValue: false }, false],
    [{ stringValue: "" }, ""],
    [{ stringValue: "a\0 注文 مرحبا" }, "a\0 注文 مرحبا"],
    [{ bytesValue: "AP8=" }, "AP8="],
    [{ arrayValue: {} }, []],
    [{}, null],
  ])("reads %j alike from JSON and protobuf", (value, expected) => {
    const json = request(withValue(value));
    for (const message of [json, toProtobuf(json)]) expect(decode(message).records[0].attributes.k).toEqual(expected);
  });

  it("keeps half an emoji, and keys that every object inherits", () => {
    const attributes = ["__proto__", "constructor"].map((key) => ({ key, value: { stringValue: "\ud83d" } }));
    expect(JSON.stringify(only(span({ attributes })).attributes)).toBe(
      '{"__proto__":"\\ud83d","constructor":"\\ud83d"}',
    );
  });

  it("keeps a span whose text is not UTF-8", () => {
    const { records } = decode(envelope(Buffer.concat([bareSpan, field(5, Buffer.from([0x61, 0xff]))])));
    expect(records[0].name).toBe("a\uFFFD");
  });
});

describe("a bad span", () => {
  it.each([
    [span({ traceId: "abc" }), '.traceId must be 16 bytes (32 hex digits), not "abc"'],
    [span({ spanId: "0".repeat(16) }), ".spanId is missing or all zeros"],
    [span({ parentSpanId: 5 }), ".parentSpanId must be 8 bytes"],
    [span({ endTimeUnixNano: "noon" }), ".endTimeUnixNano must be nanoseconds"],
    [span({ kind: "SIDEWAYS" }), ".kind must be a number or one of"],
    [span({ events: [{ name: 1 }] }), ".events[0].name must be text, not 1"],
    [span({ attributes: { a: 1 } }), ".attributes must be a list, not an object"],
    [withValue({ intValue: "1.5" }), '.attributes["k"].intValue must be an integer'],
    [withValue("plain"), '.attributes["k"].value must be an object'],
    [null, " must be an object, not null"],
  ])("is rejected alone and by field: %#", (bad, fault) => {
    const { records, rejected, faults } = decode(request(span(), bad, span()));
    expect([records.length, rejected]).toEqual([2, 1]);
    expect(faults[0]).toContain(`resourceSpans[0].scopeSpans[0].spans[1]${fault}`);
  });

  it("is rejected alone when its protobuf is corrupt", () => {
    const { records, faults } = decode(envelope(Buffer.from([0x0a, 0x7f]), bareSpan));
    expect(records).toHaveLength(1);
    expect(faults[0]).toContain("spans[0] is not valid OTLP protobuf");
  });

  it("includes every span of a bad resource, and no other", () => {
    const bad = { resource: { attributes: 1 }, scopeSpans: [{ spans: [span(), span()] }] };
    const decoded = decode({ resourceSpans: [bad, ...request(span()).resourceSpans] });
    expect(decoded).toMatchObject({ rejected: 2, records: [{ name: "step" }] });
    expect(decoded.faults).toEqual(["resourceSpans[0].resource.attributes must be a list, not 1"]);
  });
});

describe("limits", () => {
  it("cuts a long value between characters, and notes its length and hash", () => {
    const long = "😀".repeat(5);
    const { attributes } = withValue({ stringValue: long });
    const record = only(span({ attributes, events: [{ attributes }] }), { valueBytes: 10 });
    const note = { bytes: 20, sha256: createHash("sha256").update(long).digest("hex") };
    expect([record.attributes.k, record.events[0].attributes.k]).toEqual(["😀😀", "😀😀"]);
    expect(JSON.parse(record.attributes[ATTR.cut])).toEqual([
      { key: "k", ...note },
      { key: "events.0.k", ...note },
    ]);
  });

  it("takes 128 levels of nesting and refuses 129, in both encodings", () => {
    const nest = (levels, wrap, value) => (levels === 0 ? value : nest(levels - 1, wrap, wrap(value)));
    const json = (levels) => request(withValue(nest(levels, (value) => ({ arrayValue: { values: [value] } }), {})));
    const binary = (levels) => {
      const value = nest(levels, (inner) => field(5, field(1, inner)), Buffer.alloc(0));
      return envelope(Buffer.concat([bareSpan, field(9, field(2, value))]));
    };
    for (const form of [json, binary]) {
      expect(decode(form(128)).rejected).toBe(0);
      expect(decode(form(129)).faults[0]).toContain("over the limit of 128 levels");
    }
  });
});

describe("for any records", () => {
  const hex = (bytes) =>
    fc.uint8Array({ minLength: bytes, maxLength: bytes, min: 1 }).map((id) => Buffer.from(id).toString("hex"));
  const text = fc.string({ unit: "binary" });
  const time = fc.bigInt(0n, 2n ** 64n - 1n).map(String);
  const attributes = fc.dictionary(text, fc.jsonValue({ maxDepth: 3 }), { maxKeys: 4 });
  const record = fc.record({
    signal: fc.constant("span"),
    traceId: hex(16),
    spanId: hex(8),
    parentSpanId: fc.oneof(hex(8), fc.constant("")),
    name: text,
    kind: fc.nat(5),
    start: time,
    end: time,
    status: fc.record({ code: fc.constantFrom("unset", "ok", "error"), message: text }),
    attributes,
    events: fc.array(fc.record({ time, name: text, attributes }), { maxLength: 2 }),
    links: fc.array(fc.record({ traceId: hex(16), spanId: hex(8), attributes }), { maxLength: 2 }),
    dropped: fc.nat(),
    resource: attributes,
    scope: fc.record({ name: text, version: text }),
  });
  const records = fc.array(record, { minLength: 1, maxLength: 3 }).map((all) => JSON.parse(JSON.stringify(all)));

  it("JSON and protobuf both read back to them", () => {
    const property = fc.property(records, (expected) => {
      const json = encodeOtlpJson(expected);
      expect(decode(parseJson(json)).records).toEqual(expected);
      expect(decode(toProtobuf(JSON.parse(json))).records).toEqual(expected);
    });
    fc.assert(property, { seed: 1 });
  });

  it("a damaged request gives valid records or an input error", () => {
    const property = fc.property(records, fc.nat(), fc.nat(255), (sent, at, byte) => {
      const bytes = toProtobuf(JSON.parse(encodeOtlpJson(sent)));
      bytes[at % bytes.length] = byte;
      try {
        for (const record of decode(bytes).records) TraceRecord.parse(record);
      } catch (error) {
        expect(error.name).toBe("InputError");
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
