import { expect, onTestFinished, test, vi } from "vitest";
import { startRecording } from "./testing/receiver.ts";

function silenceWarnings() {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

test("a wrapped function keeps its this, name, length and properties, and stays synchronous", async () => {
  const { hw } = await startRecording();
  function scale(a, b) {
    return this.factor * (a + b);
  }
  const wrapped = hw.tool("scale", Object.assign(scale, { description: "Scales" }));
  expect({ factor: 2, wrapped }.wrapped(1, 2)).toBe(6);
  expect([wrapped.name, wrapped.length, wrapped.description]).toEqual(["scale", 2, "Scales"]);
});

test.each([
  ["an error", Object.freeze(new Error("no"))],
  ["undefined", undefined],
  ["an object with no prototype", Object.create(null)],
])("%s is thrown on untouched, and the step fails", async (_, thrown) => {
  const { hw, spans } = await startRecording();
  const fail = () => {
    throw thrown;
  };
  await expect((async () => hw.tool("sync", fail)())()).rejects.toBe(thrown);
  await expect(hw.tool("async", async () => fail())()).rejects.toBe(thrown);
  await hw.flush();
  expect(spans().map(({ status }) => status.code)).toEqual([2, 2]);
});

test("an error names the step that threw it, and not one that passed it on", async () => {
  const { hw, span } = await startRecording();
  const error = new Error("no answer");
  const deploy = hw.tool("deploy", () => Promise.reject(error));
  await hw.attempt("try", deploy).catch((thrown) => hw.recover({ type: "retry", of: thrown }, () => {}));
  await hw.flush();
  expect(span("retry").links).toMatchObject([{ to: span("deploy").spanId }]);
});

test("a promise with methods of its own comes back itself", async () => {
  const { hw, span } = await startRecording();
  const promise = Object.assign(Promise.resolve("done"), { cancel() {} });
  expect(hw.tool("job", () => promise)()).toBe(promise);
  await promise;
  await hw.flush();
  expect(span("job").attributes["gen_ai.tool.call.result"]).toBe("done");
});

test("a lazy query or an unread generator is not started, and its outcome is unknown", async () => {
  const { hw, spans } = await startRecording();
  const started = vi.fn();
  // biome-ignore lint/suspicious/noThenProperty: query builders run when they are awaited
  hw.tool("query", () => ({ then: started }))();
  hw.tool("stream", async function* () {
    yield started();
  })();
  await hw.shutdown();
  expect(started).not.toHaveBeenCalled();
  expect(spans().map(({ attributes }) => attributes["headwater.status"])).toEqual(["unknown", "unknown"]);
});

test("arguments are recorded as they were before the call, and a cut is declared", async () => {
  const { hw, span } = await startRecording();
  hw.tool("change", (list) => list.push(2) && "x".repeat(5e6))([1]);
  await hw.flush();
  expect(span("change").attributes).toMatchObject({
    "gen_ai.tool.call.arguments": "[1]",
    "headwater.cut": '[{"key":"gen_ai.tool.call.result"}]',
  });
});

test("an option that throws costs one field and one warning", async () => {
  const warn = silenceWarnings();
  const { hw, spans } = await startRecording();
  const pay = hw.tool("pay", () => "paid", { effect: "irreversible", idempotencyKey: (args) => args.id });
  expect([pay(), pay()]).toEqual(["paid", "paid"]);
  await hw.flush();
  expect(spans().map(({ attributes }) => attributes["headwater.effect.reversibility"])).toEqual([
    "irreversible",
    "irreversible",
  ]);
  expect(warn).toHaveBeenCalledOnce();
});

test("options of the wrong type do not stop the agent", async () => {
  silenceWarnings();
  const { hw } = await startRecording();
  const refuse = () => {
    throw new Error("no");
  };
  for (const wrong of [
    undefined,
    null,
    7,
    Symbol("s"),
    Object.create(null),
    { name: {}, id: Symbol("s"), dependsOn: 3 },
    { id: "\ud800" },
    { token: 3, until: "soon", ttlMs: {}, expiresAt: Number.NaN, checked: [null], checklist: 1, spent: 1, of: "x" },
    new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse }),
  ]) {
    for (const word of "run resume round attempt loop validate branch recover approval wait with".split(" "))
      expect(hw[word](wrong, () => 1)).toBe(1);
    hw.run("job", (run) => {
      for (const word of "intent plan world checkpoint claim remember outcome".split(" "))
        expect(hw[word](wrong, wrong, wrong).id).toBeDefined();
      for (const word of ["suspend", "handoff", "tokenOf"]) expect(run[word](wrong)).toMatch(/^hw2\./);
      hw.lease(wrong).renew(wrong);
      hw.spend(wrong);
      hw.progress(wrong);
      expect(hw.recall(wrong, 1, wrong)).toBe(1);
    });
    for (const word of ["tool", "model"]) expect(hw[word](wrong, () => 1, wrong)(wrong)).toBe(1);
    expect(hw.tool("echo", () => wrong)() === wrong).toBe(true);
  }
  expect(await hw.flush()).toBe(true);
});

test("after shutdown the agent works and nothing is sent", async () => {
  const { hw, all } = await startRecording();
  await hw.shutdown();
  expect(hw.run("job", (run) => run.attempt("try", () => hw.tool("one", () => 1)()))).toBe(1);
  await hw.flush();
  expect(all()).toEqual([]);
});
