// Input of the kinds that break trace stores, sent to the built service and read back through its API.
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { decode, toProtobuf } from "../collector/src/testing/otlp.ts";
import { startService } from "./support/service.ts";
import { newTraceId, otlpRequest, otlpSpan, sendSpans, spanIdsOf, toolSpan } from "./support/spans.ts";
import { storedRecords } from "./support/telemetry.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const ask = (run, what) => service.json(`/api/v1/runs/${encodeURIComponent(run)}/${what}`);
const listed = async (text) => (await service.json(`/api/v1/runs?text=${encodeURIComponent(text)}`)).runs;
const gapsOf = (report) => report.gaps.map(({ kind }) => kind);
const post = (body, headers) => service.fetch("/v1/traces", { method: "POST", body, headers });

/** Sends the spans as one trace, and gives its report. */
async function reportOn(...spans) {
  const traceId = newTraceId();
  await sendSpans(
    service,
    spans.map((span) => ({ ...span, traceId })),
  );
  return ask(traceId, "report");
}

describe("spellings", () => {
  test("every spelling of a span is stored as the same record", async () => {
    const span = otlpSpan({ kind: 3, status: { code: 2 }, attributes: { n: 0 } });
    span.attributes[0].value.intValue = "9007199254740993";
    const canonical = otlpRequest([span]);
    const loose = canonical
      .replace(span.traceId, Buffer.from(span.traceId, "hex").toString("base64"))
      .replace(span.spanId, span.spanId.toUpperCase())
      .replace('"kind":3', '"kind":"SPAN_KIND_CLIENT"')
      .replace('"code":2', '"code":"STATUS_CODE_ERROR"')
      .replace(/("(?:intValue|\w+UnixNano)":)"(\d+)"/g, "$1$2")
      .replace(/"\w+":/g, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
    for (const [body, headers] of [
      [canonical, { "content-type": "application/json" }],
      [gzipSync(loose), { "content-type": "application/json; charset=UTF-8", "content-encoding": "gzip" }],
      [toProtobuf(JSON.parse(canonical)), { "content-type": "application/x-protobuf" }],
    ]) {
      expect((await post(body, headers)).status).toBe(200);
    }
    expect(gapsOf(await ask(span.traceId, "report"))).not.toContain("conflicting-duplicate");
    expect(await storedRecords(service, span.traceId)).toMatchObject([
      { kind: 3, start: span.startTimeUnixNano, attributes: { n: "9007199254740993" } },
    ]);
  });

  test("a protobuf request that fails gets a protobuf reply", async () => {
    const response = await post("{oops", { "content-type": "application/x-protobuf" });
    expect(response.headers.get("content-type")).toBe("application/x-protobuf");
    expect(decode("RpcStatus", Buffer.from(await response.arrayBuffer())).message).toContain("not valid");
  });

  const lines = ["a", "b"].map((name) => otlpRequest([otlpSpan({ name, attributes: { "session.id": "filed" } })]));
  const clean = lines.join("\n");
  test.each([
    ["a BOM, CRLF and blank lines", `\uFEFF${lines.join("\r\n\r\n")}\r\n`, []],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le"), []],
    ["a cut last line", `${clean}\n${lines[0].slice(0, 40)}`, [expect.stringContaining("line 3 is cut off")]],
  ])("a file with %s gives the records of the clean file", async (_, body, warnings) => {
    await service.importFile("clean", clean);
    expect(await service.importFile("odd", body)).toEqual({ runIds: ["filed"], records: 2, newRecords: 0, warnings });
  });
});

describe("values", () => {
  test.each(["nul\0byte", "half\ud83demoji", "注文を返金", "استرداد الطلب", "quote'\"\\%_"])(
    "%j is stored, shown and found",
    async (text) => {
      const root = otlpSpan({ name: `run ${text}`, attributes: { note: text, [text]: 1 } });
      const report = await reportOn(root, toolSpan("echo", { text }, text, { parentSpanId: root.spanId }));
      expect(await ask(report.run.id, "events/echo")).toMatchObject({ input: { text }, output: text });
      expect((await storedRecords(service, report.run.id))[0].attributes).toEqual({ note: text, [text]: 1 });
      // A URL cannot hold half a character, so the search stops short of it.
      const searched = text.replace(/\ud83d.*/, "");
      expect((await listed(`run ${searched}`)).map(({ id }) => id)).toEqual([report.run.id]);
    },
  );

  test("NaN and the infinities are kept by name, and spoil no total", async () => {
    const keys = {
      NaN: "gen_ai.usage.input_tokens",
      Infinity: "gen_ai.usage.output_tokens",
      "-Infinity": "headwater.cost_usd",
    };
    const span = otlpSpan({ attributes: { "gen_ai.operation.name": "chat" } });
    for (const [doubleValue, key] of Object.entries(keys)) span.attributes.push({ key, value: { doubleValue } });
    const usage = { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 5, "gen_ai.usage.output_tokens": 2 };
    const report = await reportOn(span, otlpSpan({ at: 5, attributes: usage }));
    expect(report.usage).toMatchObject({ inputTokens: 5, outputTokens: 2 });
    const [{ attributes }] = await storedRecords(service, report.run.id);
    expect(Object.values(keys).map((key) => attributes[key])).toEqual(Object.keys(keys));
  });

  test("a place in a transcript that is no whole number is left out of the report", async () => {
    const attributes = { "headwater.source.message": "0.5", "headwater.source.result_message": "1e30" };
    const { events } = await reportOn(toolSpan("echo", {}, "", { attributes }));
    expect(Object.keys(events[0].source)).toEqual(["traceId", "spanId"]);
  });

  test("amounts too large to add up are left out of the totals", async () => {
    const attributes = { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": "1e308" };
    const usual = { ...attributes, "gen_ai.usage.input_tokens": 5 };
    const calls = [attributes, attributes, usual].map((attributes, at) => otlpSpan({ attributes, at: at * 2 }));
    expect((await reportOn(...calls)).usage.inputTokens).toBe(5);
  });

  test("previews and headlines split no character", async () => {
    const texts = ["", "x"].map((shift) => shift + "😀".repeat(3000));
    const report = await reportOn(
      ...texts.map((text, at) =>
        toolSpan("send_note", { text }, text, { at, name: text, status: { code: 2, message: text } }),
      ),
    );
    const shown = JSON.stringify([report, await ask(report.run.id, "why"), await listed(report.run.id)]);
    expect(shown).toContain("😀…");
    expect(shown).not.toMatch(/\\ud[89a-f]/);
  });

  test("an integer above 2^53 keeps its digits, and is told from its neighbour", async () => {
    const report = await reportOn(
      toolSpan("find_account", {}, '{"account":9007199254740993}', { at: 0 }),
      toolSpan("find_other", {}, '{"account":9007199254740992}', { at: 2 }),
      toolSpan("delete_account", '{"account":9007199254740993}', "done", { at: 4 }),
    );
    const origin = report.events.find(({ name }) => name === "find_account").id;
    const [argument] = report.effects[0].arguments;
    expect(argument).toMatchObject({ value: "9007199254740993", grounding: "copied", origin });
    expect(argument.alternatives ?? []).toEqual([]);
    expect((await ask(report.run.id, "events/delete_account")).input).toEqual({ account: "9007199254740993" });
  });

  test("keys that every object inherits, or that are both a value and a prefix, are plain data", async () => {
    const json = '{"__proto__":{"id":"ORD-55213"},"constructor":"c","toString":"t","a":"1","a.b":"2"}';
    const keys = ["__proto__", "constructor", "hasOwnProperty", "gen_ai.prompt", "gen_ai.prompt.0.__proto__.content"];
    const span = toolSpan("constructor", json, json, { attributes: { "headwater.run.id": "__proto__" } });
    span.attributes.push(...keys.map((key) => ({ key, value: { stringValue: key } })));
    const definitions = `[{"name":"constructor","parameters":{"enum":[${json}]}}]`;
    const model = otlpSpan({
      traceId: span.traceId,
      attributes: { "gen_ai.operation.name": "chat", "gen_ai.tool.definitions": definitions },
    });
    await sendSpans(service, [span, model]);
    const { input, records } = await ask("__proto__", "events/constructor");
    expect(JSON.stringify(input)).toBe(json);
    expect(Object.entries(records[0].attributes).slice(-keys.length)).toEqual(keys.map((key) => [key, key]));
    expect(await listed("__proto__")).toMatchObject([{ id: "__proto__", status: "completed" }]);
  });
});

describe("structure", () => {
  test("a missing parent is marked at once, and the mark goes when the parent comes", async () => {
    const parent = otlpSpan({ seconds: 5 });
    const child = otlpSpan({ traceId: parent.traceId, parentSpanId: parent.spanId, at: 1 });
    await sendSpans(service, [child]);
    expect(gapsOf(await ask(child.traceId, "report"))).toEqual(["missing-parent", "nothing-read"]);
    expect(await listed(child.traceId)).toHaveLength(1);
    await sendSpans(service, [parent]);
    expect(gapsOf(await ask(child.traceId, "report"))).toEqual(["nothing-read"]);
  });

  /** The reports of the same spans, sent one by one forwards and backwards. */
  async function inBothOrders(spans) {
    const reports = [];
    for (const order of [spans, [...spans.toReversed(), ...spans]]) {
      const traceId = newTraceId();
      for (const span of order) await sendSpans(service, [{ ...span, traceId }]);
      reports.push(JSON.parse(JSON.stringify(await ask(traceId, "report")).replaceAll(traceId, "trace")));
    }
    expect(reports[1]).toEqual(reports[0]);
    return reports[0];
  }

  test("a second root is marked, whichever comes first", async () => {
    expect(gapsOf(await inBothOrders([otlpSpan({ name: "a" }), otlpSpan({ name: "b" })]))).toContain("several-roots");
  });

  test("one span id with two contents has one winner, whichever comes first, and is counted once", async () => {
    const call = (tokens) => ({
      ...otlpSpan({ attributes: { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": tokens } }),
      spanId: "00000000000000a1",
    });
    const report = await inBothOrders([call(10), call(20)]);
    expect(gapsOf(report)).toContain("conflicting-duplicate");
    expect([10, 20]).toContain(report.usage.inputTokens);
  });

  test("both contents of one span id are kept", async () => {
    const one = otlpSpan();
    const both = [one, { ...one, name: "other" }];
    await sendSpans(service, both);
    expect(await service.importFile("both", otlpRequest(both))).toMatchObject({ records: 2, newRecords: 0 });
  });

  test("spans that are their own ancestors are each shown once", async () => {
    const [a, b, c] = [otlpSpan(), otlpSpan(), otlpSpan()];
    const report = await reportOn(
      ...[
        [a, b],
        [b, a],
        [c, c],
      ].map(([span, parent]) => ({ ...span, parentSpanId: parent.spanId })),
    );
    expect(report.events).toHaveLength(3);
    expect(gapsOf(report)).toContain("parent-cycle");
  });

  test("spans may be nested 30,000 deep", async () => {
    const spans = Array.from({ length: 30_000 }, () => otlpSpan({ traceId: "" }));
    const report = await reportOn(...spans.map((span, at) => ({ ...span, parentSpanId: spans[at - 1]?.spanId })));
    expect(spanIdsOf(report)).toHaveLength(spans.length);
  });
});

describe("time", () => {
  test("steps within one millisecond are ordered by their nanoseconds", async () => {
    const at = (nanos) => ({
      startTimeUnixNano: `170000000000000000${nanos}`,
      endTimeUnixNano: `170000000000000000${nanos}`,
    });
    const report = await reportOn(...[3, 1, 4, 2].map((nanos) => toolSpan(`t${nanos}`, {}, "", at(nanos))));
    expect(report.events.map(({ name }) => name)).toEqual(["t1", "t2", "t3", "t4"]);
  });

  test("a cause comes before its consequence, whatever the clocks say", async () => {
    const cause = toolSpan("cause", {}, "", { at: 60 });
    const links = [{ traceId: cause.traceId, spanId: cause.spanId }];
    await sendSpans(service, [cause, toolSpan("consequence", {}, "", { traceId: cause.traceId, links })]);
    const report = await ask(cause.traceId, "report");
    expect(report.events).toMatchObject([{ name: "cause", start: cause.startTimeUnixNano }, { name: "consequence" }]);
  });

  test.each([
    ["0", "0"],
    ["18446744073709551615", "18446744073709551615"],
    ["1700000000000000000", "5"],
  ])("a span from %s to %s keeps its times, and its run is listed", async (start, end) => {
    const { run } = await reportOn(otlpSpan({ startTimeUnixNano: start, endTimeUnixNano: end }));
    expect(await storedRecords(service, run.id)).toMatchObject([{ start, end }]);
    expect(await listed(run.id)).toMatchObject([{ counts: { events: 1 } }]);
  });
});

describe("meaning", () => {
  test("tokens count once, though a wrapper repeats them, and cached ones are part of the input", async () => {
    const usage = (operation, input, rest = {}) => ({
      "gen_ai.operation.name": operation,
      "gen_ai.usage.input_tokens": input,
      "gen_ai.usage.output_tokens": 10,
      ...rest,
    });
    const agent = otlpSpan({
      seconds: 9,
      attributes: usage("invoke_agent", 1005, { "gen_ai.usage.output_tokens": 20 }),
    });
    const cached = { "gen_ai.usage.cache_read.input_tokens": 900 };
    const [inside, outside] = [1000, 5].map((input, at) =>
      otlpSpan({ parentSpanId: agent.spanId, at: at * 2, attributes: usage("chat", input, cached) }),
    );
    const report = await reportOn(agent, inside, outside);
    expect(report.usage).toMatchObject({ inputTokens: 1905, outputTokens: 20, cacheReadTokens: 1800 });
  });

  test("a long flattened list of messages is in order, and what the sender dropped is a gap", async () => {
    const attributes = { "openinference.span.kind": "LLM" };
    for (const index of Array.from({ length: 12 }, (_, at) => `${at}`).sort()) {
      attributes[`llm.input_messages.${index}.message.role`] = index % 2 ? "user" : "assistant";
      attributes[`llm.input_messages.${index}.message.content`] = `turn ${index}`;
    }
    const report = await reportOn(otlpSpan({ attributes, droppedAttributesCount: 7 }));
    const said = report.events.filter(({ kind }) => kind === "input").map(({ preview }) => preview);
    expect(said).toEqual([1, 3, 5, 7, 9, 11].map((index) => `turn ${index}`));
    expect(gapsOf(report)).toContain("dropped-attributes");
  });

  test("a pause for a person that is thrown as an exception is waiting, and no failure", async () => {
    const thrown = {
      status: { code: 2, message: "GraphInterrupt: approve the refund?" },
      events: [
        { name: "exception", attributes: [{ key: "exception.type", value: { stringValue: "GraphInterrupt" } }] },
      ],
    };
    const report = await reportOn(toolSpan("ask_manager", {}, "", thrown));
    expect(report).toMatchObject({ run: { status: "waiting" }, events: [{ status: "waiting" }], attribution: null });
  });

  test("each result goes to the nearest open call, where call ids repeat or are absent", async () => {
    const calls = (...pairs) => ({
      role: "assistant",
      tool_calls: pairs.map(([name, id]) => ({ id, function: { name, arguments: "{}" } })),
    });
    const result = (content, id) => ({ role: "tool", tool_call_id: id, content });
    const messages = [
      ...[calls(["a", "c1"]), result("of a", "c1"), calls(["b", "c1"]), result("of b", "c1")],
      ...[
        calls(["c"], ["d"]),
        result("of c"),
        result("of d"),
        calls(["e", "c2"], ["f", "c2"]),
        result("of both", "c2"),
      ],
    ];
    const { runIds } = await service.importFile("chat", JSON.stringify(messages));
    const tools = (await ask(runIds[0], "report")).events.filter(({ kind }) => kind === "tool");
    expect(tools.slice(0, 4).map(({ name, resultPreview }) => `${name} ${resultPreview}`)).toEqual(
      ["a", "b", "c", "d"].map((name) => `${name} of ${name}`),
    );
    expect(
      tools
        .slice(4)
        .map(({ status }) => status)
        .sort(),
    ).toEqual(["ok", "unknown"]);
  });
});
