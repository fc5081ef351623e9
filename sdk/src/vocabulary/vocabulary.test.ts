import assert from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { context, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { expect, onTestFinished, test, vi } from "vitest";
import { startRecording } from "../testing/receiver.ts";

const edge = (span, kind, relation) => ({
  to: span.spanId,
  "headwater.edge.kind": kind,
  ...(relation && { "headwater.edge.relation": relation }),
});
const boom = () => {
  throw new Error("boom");
};

test("a run's spans share its id and one stream, numbered without holes, and its steps do not overlap", async () => {
  const { hw, all, spans, span } = await startRecording();
  const add = hw.tool("add", (a, b) => a + b);
  const url = hw.run({ name: "sum", id: "run 1/a" }, (run) => {
    run.round("Add 1 and 2", () => `It is ${hw.with({ callId: "c1" }, () => add(1, 2))}`);
    return run.url;
  });
  await hw.flush();

  expect(url).toMatch(/\/runs\/run%201%2Fa$/);
  expect(spans().map((s) => s.attributes["headwater.kind"])).toEqual(["run", "round", "input", "tool", "output"]);
  expect(
    all()
      .map((s) => s.attributes["headwater.sequence"])
      .sort(),
  ).toEqual([1, 2, 3, 4, 5, 6]);
  expect(
    new Set(all().map((s) => `${s.attributes["headwater.run.id"]} ${s.attributes["headwater.stream"]} ${s.traceId}`))
      .size,
  ).toBe(1);
  expect(span("sum").attributes).toMatchObject({ "headwater.run.id": "run 1/a", "headwater.run.status": "completed" });
  expect(span("sum").resource["service.name"]).toBe("test-agent");
  expect(span("request").attributes["headwater.input"]).toBe("Add 1 and 2");
  expect(span("reply").attributes["headwater.output"]).toBe("It is 3");
  expect(span("reply").parentSpanId).toBe(span("round").spanId);
  expect(span("add").attributes).toMatchObject({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "add",
    "gen_ai.tool.call.id": "c1",
    "gen_ai.tool.call.arguments": "[1,2]",
    "gen_ai.tool.call.result": "3",
  });
  expect(span("request").end < span("add").start && span("add").end < span("reply").start).toBe(true);
});

test.each([
  ["failed", boom],
  ["cancelled", () => AbortSignal.abort().throwIfAborted()],
  ["partially-completed", (run) => run.setStatus("partially-completed")],
])("a run can end as %s", async (status, body) => {
  const { hw, span } = await startRecording();
  await hw.run("job", async (run) => body(run)).catch(() => {});
  await hw.flush();
  expect(span("job").attributes["headwater.run.status"]).toBe(status);
});

test("concurrent runs and attempts keep their own children", async () => {
  const { hw, span } = await startRecording();
  const branch = (name, ms) =>
    hw.attempt(name, async () => {
      await sleep(ms);
      await hw.tool(`${name} tool`, () => sleep(5))();
    });
  await Promise.all(
    ["a", "b"].map((id) => hw.run({ name: id, id }, () => Promise.all([branch(`${id}1`, 10), branch(`${id}2`, 1)]))),
  );
  await hw.flush();
  for (const name of ["a1", "a2", "b1", "b2"]) {
    expect(span(`${name} tool`).parentSpanId).toBe(span(name).spanId);
    expect(span(`${name} tool`).attributes["headwater.run.id"]).toBe(name[0]);
  }
});

test("a run's own methods work where the async context was lost", async () => {
  const { hw, span } = await startRecording();
  hw.run("job", (run) => context.with(ROOT_CONTEXT, () => run.attempt("from a queue", () => {})));
  await hw.flush();
  expect(span("from a queue").parentSpanId).toBe(span("job").spanId);
});

test("a tool outside any run names none, so that a framework's session id can", async () => {
  const { hw, span } = await startRecording();
  hw.tool("alone", () => 1)();
  await hw.flush();
  expect(span("alone").attributes).not.toHaveProperty(["headwater.run.id"]);
});

test("a repeated attempt links to the one before it in the same parent only", async () => {
  const { hw, spans } = await startRecording();
  hw.run("job", (run) => {
    expect(() => run.attempt("pay", boom)).toThrow("boom");
    run.attempt("pay", () => {});
    run.loop({ name: "poll", class: "bounded", budget: { steps: 2 } }, () => run.attempt("pay", () => {}));
    run.loop("poll", () => {});
  });
  await hw.flush();
  const [, first, second, pass1, elsewhere, pass2] = spans();
  expect(first.status).toEqual({ code: 2, message: "boom" });
  expect([first, second, elsewhere].map((s) => s.attributes["headwater.attempt.number"])).toEqual([1, 2, 1]);
  expect([second.links, elsewhere.links]).toEqual([[edge(first, "lineage", "retry-of")], []]);
  expect(pass1.attributes).toMatchObject({ "headwater.loop.class": "bounded", "headwater.loop.budget": '{"steps":2}' });
  expect(pass2.attributes["headwater.loop.iteration"]).toBe(2);
});

test("an effect is announced before it ends, and a tool that only reads is not", async () => {
  const { hw, all, span, announcements } = await startRecording();
  const pay = hw.tool("pay", () => hw.flush().then(all), {
    effect: "irreversible",
    idempotencyKey: (a) => a.id,
    subjects: ["ann"],
  });
  const seenMeanwhile = await hw.run("job", () => {
    hw.tool("look", () => {}, { effect: "none" })();
    return pay({ id: "k1" });
  });
  await hw.flush();

  const [notice] = announcements(span("pay"));
  expect(seenMeanwhile.map((s) => s.spanId)).toContain(notice.spanId);
  expect(notice).toMatchObject({ parentSpanId: span("job").spanId, start: span("pay").start, end: span("pay").start });
  expect(notice.attributes).toMatchObject({
    "headwater.effect.reversibility": "irreversible",
    "headwater.effect.idempotency_key": "k1",
    "headwater.effect.subjects": '["ann"]',
    "gen_ai.tool.call.arguments": '{"id":"k1"}',
  });
  expect(announcements(span("look"))).toEqual([]);
});

test("an open run sends heartbeats in its own trace, and an ended one does not", async () => {
  const { hw, span, announcements } = await startRecording();
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  hw.run("job", () => void vi.advanceTimersByTime(31_000));
  vi.advanceTimersByTime(60_000);
  await hw.flush();
  const beats = announcements(span("job")).map((s) => [
    s.traceId,
    s.attributes["headwater.heartbeat_ms"],
    s.attributes["headwater.sequence"],
  ]);
  expect(beats).toEqual([2, 3, 4].map((sequence) => [span("job").traceId, 30_000, sequence]));
});

test("a dependency is a returned object, a promise or a step", async () => {
  const { hw, span } = await startRecording();
  const call = (name, ...args) => hw.tool(name, () => {})(...args);
  await hw.run("job", async (run) => {
    const orders = await run.attempt("wrapper", () => hw.tool("find", async () => [{ id: 1 }])());
    const total = hw.tool("total", async () => 5)();
    const step = run.attempt("think", (step) => step);
    await total;
    call("argument", orders, orders);
    call("field", { orders });
    call("copy", structuredClone(orders));
    hw.with({ dependsOn: [total, step] }, () => call("stated"));
    run.attempt({ name: "bare list", dependsOn: orders }, () => {});
    hw.tool("late", () => hw.current().dependsOn(orders))();
  });
  await hw.flush();
  for (const name of ["argument", "field", "bare list", "late"])
    expect(span(name).links).toEqual([edge(span("find"), "declared")]);
  expect(span("copy").links).toEqual([]);
  expect(span("stated").links).toEqual([edge(span("total"), "declared"), edge(span("think"), "declared")]);
});

test("an object shared between runs ties them together only when that is stated", async () => {
  const { hw, span } = await startRecording();
  const config = hw.run("first", () => hw.tool("load", () => ({}))());
  hw.run({ name: "second", dependsOn: [config] }, () => hw.tool("use", () => {})(config));
  await hw.flush();
  expect([span("use").links, span("second").links]).toEqual([[], [edge(span("load"), "declared")]]);
});

test("a call id reaches a tool through an attempt, but not the tools inside that tool", async () => {
  const { hw, span } = await startRecording();
  const outer = hw.tool(
    "outer",
    hw.tool("inner", () => {}),
  );
  hw.with({ callId: "c1" }, () => hw.attempt("try", () => outer()));
  await hw.flush();
  expect(["outer", "inner"].map((name) => span(name).attributes["gen_ai.tool.call.id"])).toEqual(["c1", undefined]);
});

test.each([
  ["pass", () => true],
  ["pass", () => assert.equal(1, 1)],
  ["fail", () => false],
  ["fail", () => ({ ok: false, reason: "too much" })],
  ["fail", () => assert.equal(1, 2)],
  ["inconclusive", () => ({ rows: 3 })],
  ["inconclusive", boom],
])("a validation's verdict is %s for %s", async (verdict, check) => {
  const { hw, span } = await startRecording();
  const paid = hw.tool("pay", () => ({ amount: 5 }))();
  await hw.validate({ name: "check", verifies: [paid], input: paid }, async () => check()).catch(() => {});
  await hw.flush();
  expect(span("check").attributes).toMatchObject({
    "headwater.validation.verdict": verdict,
    "headwater.input": '{"amount":5}',
  });
  expect(span("check").links).toEqual([edge(span("pay"), "evidence", "verifies")]);
});

test("a trace belongs to its first run: a later or nested run starts its own, with a plain link", async () => {
  const { hw, span, announcements } = await startRecording();
  hw.run("set-up", () => {});
  trace.getTracer("app").startActiveSpan("request", (request) => {
    hw.run("first", () => hw.run("nested", () => {}));
    hw.run("second", () => {});
    request.end();
  });
  await hw.flush();
  const [first, nested, second] = ["first", "nested", "second"].map(span);
  expect(new Set([first, nested, second].map((s) => s.traceId)).size).toBe(3);
  expect([first.links, nested.links, second.links]).toEqual([[], [{ to: first.spanId }], [{ to: first.parentSpanId }]]);
  expect(announcements(second)[0].traceId).toBe(second.traceId);
});

test.each(["..", "x".repeat(201)])("a run's address names its trace if a URL may not carry its id: %#", async (id) => {
  const { hw } = await startRecording();
  expect(hw.run({ name: "odd", id }, (run) => run.url)).toMatch(/\/runs\/[0-9a-f]{32}$/);
});
