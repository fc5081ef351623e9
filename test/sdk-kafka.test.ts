import { createHash } from "node:crypto";
import { decodeUnlabelled } from "@headwater/collector";
import { DEFAULT_LIMITS } from "@headwater/model";
import { headwater } from "@headwater/sdk";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import fc from "fast-check";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { recordLists } from "../sdk/src/delivery/kafka/records.ts";

const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
afterEach(() => warn.mockClear());
afterAll(() => warn.mockRestore());

const decode = (bytes) => decodeUnlabelled(bytes, DEFAULT_LIMITS).records;
const bytesOf = (records) => records.reduce((sum, { key, value }) => sum + key.length + value.length, 0);

function startProducing(kafka = {}) {
  const calls = [];
  const hw = headwater({ service: "agent", kafka: { send: async (records) => calls.push(records), ...kafka } });
  onTestFinished(() => hw.shutdown());
  return { hw, calls, spans: () => calls.flat().flatMap(({ value }) => decode(value)) };
}

test("records say what the JSON said, each of one trace, in lists within the limit", () => {
  const text = fc.string({ unit: "grapheme", maxLength: 150, size: "max" });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.record({ stringValue: text }),
      fc.record({ boolValue: fc.boolean() }),
      fc.record({ intValue: fc.oneof(fc.maxSafeInteger(), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String)) }),
      fc.record({ doubleValue: fc.oneof(fc.double({ min: 0.1, max: 1e300, noNaN: true }), fc.constant("-Infinity")) }),
      fc.record({ arrayValue: fc.record({ values: fc.array(tie("value"), { maxLength: 2 }) }) }),
      fc.constant({}),
    ),
  }));
  const attributes = fc.array(fc.record({ key: fc.constantFrom("a", "é", "c"), value }), { maxLength: 2 });
  const traceId = fc.constantFrom("a".repeat(32), "0b".repeat(16), "f1".repeat(16));
  const time = fc.bigInt(1n, 2n ** 62n).map(String);
  const span = fc.record({
    traceId,
    parentSpanId: fc.constantFrom(undefined, "ff00ff00ff00ff00"),
    name: text,
    kind: fc.nat(5),
    flags: fc.constant(0x101),
    startTimeUnixNano: time,
    endTimeUnixNano: time,
    attributes,
    droppedAttributesCount: fc.nat(300),
    status: fc.record({ code: fc.nat(2), message: text }),
    events: fc.array(fc.record({ name: text, timeUnixNano: time, attributes }), { maxLength: 1 }),
    links: fc.array(fc.record({ traceId, spanId: fc.constant("1".repeat(16)), attributes }), { maxLength: 1 }),
  });
  const scoped = fc.record({ scope: fc.record({ name: text }), spans: fc.array(span, { minLength: 1 }) });
  const group = fc.record({ resource: fc.record({ attributes }), scopeSpans: fc.array(scoped, { maxLength: 2 }) });
  let splits = 0;
  const property = fc.property(fc.array(group, { minLength: 1, maxLength: 3 }), (resourceSpans) => {
    const spans = resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
    for (const [at, one] of spans.entries()) Object.assign(one, { spanId: `${at + 1}`.padStart(16, "0") });
    const json = Buffer.from(JSON.stringify({ resourceSpans }));
    const lists = [...recordLists(json, 16_384, () => expect.unreachable())];
    splits += lists.length > 1;
    for (const list of lists) expect(bytesOf(list)).toBeLessThan(16_384);
    for (const { key, value } of lists.flat()) for (const one of decode(value)) expect(one.traceId).toBe(`${key}`);
    const byId = (records) => Object.fromEntries(records.map((one) => [one.spanId, one]));
    expect(byId(lists.flat().flatMap(({ value }) => decode(value)))).toEqual(byId(decode(json)));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
  expect(splits).toBeGreaterThan(0);
});

test("a span that is too large has its longest text cut, and says which", async () => {
  const { hw, calls, spans } = startProducing({ maxBytes: 20_000 });
  const long = `a${"😀".repeat(20_000)}`;
  hw.tool("read", (_) => long)({ path: "notes.txt" });
  expect(await hw.flush()).toBe(true);
  expect(bytesOf(calls.flat())).toBeLessThan(20_000);
  const [{ attributes }] = spans();
  const [cut, ...others] = JSON.parse(attributes["headwater.cut"]);
  expect(others).toEqual([]);
  expect(cut).toMatchObject({ bytes: 80_001, sha256: createHash("sha256").update(long).digest("hex") });
  expect(attributes[cut.key].length).toBeGreaterThan(7000);
  expect(long.startsWith(attributes[cut.key])).toBe(true);
  expect(JSON.stringify(attributes)).toContain("notes.txt");
});

test("a span that no cutting makes fit is left out with a warning, and the others go", async () => {
  const { hw, spans } = startProducing({ maxBytes: 20_000 });
  const attributes = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`field-${n}`, n]));
  const provider = new TracerProvider({ spanProcessors: [hw.spanProcessor()] });
  provider.getTracer("application").startSpan("crowded").setAttributes(attributes).end();
  hw.tool("small", () => 1)();
  expect(await hw.flush()).toBe(false);
  expect(spans().map(({ name }) => name)).toEqual(["execute_tool small"]);
  expect(warn.mock.calls.join()).toContain("could not be cut to 20000 bytes");
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["rejects", () => Promise.reject(new AggregateError([new Error("away")]))],
  ["gives no promise", () => {}],
])("nothing is lost to a producer that %s", async (_, fail) => {
  const send = vi.fn(fail);
  const { hw } = startProducing({ send });
  expect(hw.tool("add", (n) => n + 1)(1)).toBe(2);
  expect(await hw.flush()).toBe(false);
  send.mockClear().mockResolvedValue(undefined);
  expect(await hw.flush()).toBe(true);
  expect(decode(send.mock.calls[0][0][0].value)).toMatchObject([{ name: "execute_tool add" }]);
});
