import { TraceRecord } from "@headwater/model";
import { describe, expect, test } from "vitest";
import { fixture, read, recordsOf } from "../testing/files.ts";

// The console files were printed by the Python and JavaScript SDKs' own exporters.
test.each([
  ["console-python.txt", "span-dump"],
  ["console-js.jsonl", "span-dump"],
  ["jaeger-refund.json", "jaeger"],
])("%s gives its spans as OTLP would", (name, format) => {
  const file = read(fixture(name));
  expect(file).toMatchObject({ format, warnings: [] });
  const [tool, agent] = file.batches[0].records.map((record) => TraceRecord.parse(record));
  expect(agent).toMatchObject({ name: "invoke_agent clerk", parentSpanId: "", status: { code: "unset" } });
  expect(tool).toMatchObject({
    traceId: agent.traceId,
    parentSpanId: agent.spanId,
    kind: 3,
    status: { code: "error", message: "declined" },
    attributes: { "gen_ai.tool.name": "refund" },
    events: [{ name: "exception", attributes: { "exception.message": "card expired" } }],
    links: [{ traceId: agent.traceId, spanId: agent.spanId }],
    resource: { "service.name": "shop" },
  });
  for (const time of [tool.start, tool.end, tool.events[0].time]) {
    expect(Math.abs(Number(time) - Number(agent.start))).toBeLessThan(1e9);
  }
  expect(new Date(Number(agent.start) / 1e6).getUTCFullYear()).toBe(2026);
});

describe("a span dump", () => {
  const span = { name: "a", trace_id: "ab".repeat(16), span_id: "cd".repeat(8) };

  test("may hold ids as integers", () => {
    const ids = `{"trace_id": ${2n ** 127n + 5n}, "span_id": 1234567890123456}`;
    const [record] = recordsOf(`{"spans": [{"name": "a", "context": ${ids}, "parent": {"span_id": null}}]}`);
    expect(record).toMatchObject({ traceId: `8${"0".repeat(30)}5`, spanId: "000462d53c8abac0", parentSpanId: "" });
  });

  test.each([
    [[1767225600, 250_000_000]],
    [1767225600.25],
    [1767225600250],
    [1767225600250000],
    ["1767225600250000000"],
    ["2026-01-01T01:00:00.25+01:00"],
    ["2026-01-01 00:00:00.250000"],
  ])("may hold a time as %j", (start_time) => {
    expect(recordsOf([{ ...span, start_time }])[0].start).toBe("1767225600250000000");
  });

  test("may hold a duration as text", () => {
    expect(recordsOf([{ ...span, timestamp: "1767225600250000", duration: "1.5" }])[0].end).toBe("1767225600250001500");
  });

  test("loses only a bad span, and says which", () => {
    const file = read([span, { ...span, start_time: "noon" }]);
    expect(file.batches[0].records).toHaveLength(1);
    expect(file.warnings).toEqual([expect.stringContaining('[1].start_time must be a time since 1970, not "noon"')]);
  });

  test("may be cut off while it is printed", () => {
    const whole = fixture("console-python.txt");
    const file = read(whole.slice(0, -40).replaceAll("\n", "\r\n"));
    const line = whole.split("\n").lastIndexOf("{") + 1;
    expect(file.batches[0].records).toHaveLength(1);
    expect(file.warnings).toEqual([expect.stringContaining(`line ${line} is cut off`)]);
  });
});

describe("a Langfuse trace", () => {
  const download = JSON.parse(fixture("langfuse-refund.json"));
  const [root, generation, tool] = recordsOf(download).map((record) => TraceRecord.parse(record));

  test("is the root of observations that have no parent, with its times labelled", () => {
    expect([generation.parentSpanId, tool.parentSpanId]).toEqual([root.spanId, root.spanId]);
    expect(root.attributes).toMatchObject({ "langfuse.session.id": "chat-9", "headwater.invented_time": "duration" });
  });

  test("keeps what each observation said", () => {
    expect(generation.attributes).toMatchObject({
      "gen_ai.system": "acme",
      "langfuse.observation.type": "generation",
      "langfuse.observation.usage_details": { input: 20 },
      "langfuse.observation.metadata.step": 1,
    });
    expect(generation.resource["service.name"]).toBe("shop");
    expect(tool).toMatchObject({ spanId: "0123456789abcdef", status: { code: "error", message: "declined" } });
    expect(tool.attributes["headwater.invented_time"]).toBe("duration");
  });

  test("gives the same records in the API's form", () => {
    expect(recordsOf({ ...download.trace, observations: download.observations })).toEqual([root, generation, tool]);
  });
});
