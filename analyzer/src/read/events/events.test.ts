import { Report } from "@headwater/model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze } from "../../analysis.ts";
import { call, chat, say, user } from "../../testing/chat.ts";
import { declared, explain, span, spanId, tool, toolAttributes } from "../../testing/spans.ts";

test("shuffling and repeating records changes nothing, even among ties and conflicts", () => {
  const records = [
    ...chat([
      user("refund ORD-1234"),
      call("get", { id: "ORD-1234" }, { total: 48.65 }),
      call("refund", { amount: 48.65 }, "Error: no"),
      say("Sorry"),
    ]),
    span(90, { a: 1 }, { at: 1000, parent: 91 }),
    span(90, { a: 2 }, { at: 1000, parent: 91 }),
    span(91, {}, { at: 1000, parent: 90, links: [90] }),
    span(1, {}, { traceId: "b".repeat(32) }),
  ];
  const expected = analyze("run", records).report();
  expect(Report.parse(expected)).toEqual(expected);
  const deliveries = fc
    .subarray(records)
    .chain((again) => fc.shuffledSubarray([...records, ...again], { minLength: records.length + again.length }));
  fc.assert(
    fc.property(deliveries, (delivered) => {
      expect(analyze("run", structuredClone(delivered)).report()).toEqual(expected);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("whatever the parents and links, each span is one event and every edge points forward", () => {
  const shape = fc.array(
    fc.record({
      parent: fc.nat(12),
      links: fc.array(fc.integer({ min: 1, max: 12 }), { maxLength: 3 }),
      at: fc.nat(5),
    }),
    { minLength: 1, maxLength: 12 },
  );
  fc.assert(
    fc.property(shape, (spans) => {
      const { events, edges } = explain(
        spans.map((options, at) => span(at + 1, toolAttributes("t", "ID-1000", "ID-2000"), options)),
      );
      const place = (id) => events.findIndex((event) => event.id === id);
      expect(events.map((event) => event.id).sort()).toEqual(spans.map((_, at) => spanId(at + 1)));
      expect(edges.filter((edge) => place(edge.from) >= place(edge.to))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("the edge that closes a cycle is left out and reported", () => {
  const run = explain(
    declared([tool("a", {}, "", { links: [3] }), tool("b", {}, "", { links: [1] }), tool("c", {}, "", { links: [2] })]),
  );
  expect(run.edgesOf("declared")).toEqual(["1>2", "2>3"]);
  expect(run.gapKinds).toEqual(["edge-cycle"]);
});

test("very deep nesting needs no recursion", () => {
  const records = Array.from({ length: 20_000 }, (_, n) =>
    span(n + 1, toolAttributes("t", {}, "x"), { parent: n, links: n ? [n] : [] }),
  );
  expect(analyze("run", records).slice({}).events).toHaveLength(20_000);
});

test("oddities are reported as gaps", () => {
  const numbered = (sequence) => ({ "headwater.stream": "s", "headwater.sequence": sequence });
  const run = explain([
    span(1, numbered(1)),
    span(2, numbered(4), { parent: 9, dropped: 3 }),
    span(3, { "headwater.effect.reversibility": "maybe" }),
    span(3, {}, { ms: 1 }),
    span(4, {}, { parent: 3, at: 0 }),
  ]);
  expect(run.gapKinds.sort()).toEqual([
    "clock-skew",
    "conflicting-duplicate",
    "dropped-attributes",
    "invalid-attribute",
    "missing-parent",
    "nothing-read",
    "sequence-hole",
    "several-roots",
  ]);
  expect(run.gaps.find((gap) => gap.kind === "sequence-hole").message).toContain("2-3");
});

test("an announcement and its span are one event; alone, it shows an effect that was cut off", () => {
  const attributes = toolAttributes("refund", { id: 1 });
  const announcement = span(2, { ...attributes, "headwater.announces": spanId(1) }, { at: 1000, ms: 0 });
  expect(explain([announcement]).events).toMatchObject([{ id: spanId(1), status: "running", effect: true }]);
  expect(explain([announcement, span(1, attributes)]).events).toMatchObject([
    { id: spanId(1), status: "ok", source: { foldedSpanIds: [spanId(2)] } },
  ]);
});

test("a run is lost once its heartbeats stop", () => {
  const records = [
    span(2, { "headwater.kind": "run", "headwater.announces": spanId(1), "headwater.heartbeat_ms": 1000 }),
  ];
  expect(explain(records, { silenceMs: 10 })).toMatchObject({ run: { status: "running" }, changesAtSilenceMs: 3000 });
  expect(explain(records, { silenceMs: 3000 }).run.status).toBe("lost");
});

test("a framework that pauses by throwing is waiting, not failing", () => {
  const run = explain([span(1, toolAttributes("ask", {}), { error: "GraphInterrupt: needs approval" })]);
  expect(run).toMatchObject({ run: { status: "waiting" }, attribution: null, events: [{ status: "waiting" }] });
});

test("events over the limit are reported", () => {
  expect(explain(declared([tool("a"), tool("b")]), { maxEvents: 2 }).gapKinds).toContain("event-limit");
});
