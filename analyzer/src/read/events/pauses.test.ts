import { expect, test } from "vitest";
import { explain, span, toolAttributes } from "../../testing/spans.ts";

const REFUND = { order: "ORD-58461" };
const PAUSED = { error: "GraphInterrupt: approve?" };
const LATER = { traceId: "b".repeat(32) };
const asks = (id) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.output.messages": [
    { role: "assistant", parts: [{ type: "tool_call", id, name: "refund", arguments: REFUND }] },
  ],
});
const paused = [span(1, asks("c1")), span(2, toolAttributes("refund", REFUND), PAUSED)];
const statuses = ({ steps }) => steps.filter(({ kind }) => kind === "tool").map(({ status }) => status);
const thrown = (type) => ({
  status: { code: "ok", message: "" },
  events: [{ time: "0", name: "exception", attributes: { "exception.type": type } }],
});

test.each([
  ["an exception on a span that is marked a success", thrown("langgraph.errors.GraphInterrupt"), "waiting"],
  ["any other exception on such a span", thrown("ValueError"), "ok"],
  ["a message and then its stack", { error: '[\n "ok?"\n]\n\nGraphInterrupt: [\n "ok?"\n]\n    at f' }, "waiting"],
  ["a failure that quotes a pause", { error: "Could not save.\n\nGraphInterrupt: approve?" }, "error"],
])("%s", (_, ending, status) => {
  expect(statuses(explain([span(1, toolAttributes("refund", REFUND), ending)]))).toEqual([status]);
});

test("a run that returns while its framework is paused is waiting, even if other work went on", () => {
  const whole = span(9, { "headwater.kind": "run", "headwater.run.status": "completed" }, { at: 0, ms: 9000 });
  expect(explain([whole, ...paused, span(7, toolAttributes("search", {}, "none"))]).run.status).toBe("waiting");
});

test("a call that is paused, twice, and run again is one call, at the time of its last run", () => {
  const run = explain([
    ...paused,
    span(3, toolAttributes("refund", REFUND), PAUSED),
    span(4, toolAttributes("refund", REFUND, "done")),
  ]);
  expect(run).toMatchObject({ run: { status: "completed" }, findings: [], attribution: null });
  expect(run.steps).toMatchObject([{ kind: "model" }, { status: "ok", start: span(4).start }]);
  expect(run.edgesOf("requested")).toEqual(["1>2"]);
});

test("a call with other arguments, or one that was asked for anew, does not carry a paused one on", () => {
  const other = span(4, toolAttributes("refund", { order: "ORD-11111" }, "done"), LATER);
  const anew = [span(3, asks("c2"), LATER), span(4, toolAttributes("refund", REFUND, "done"), LATER)];
  expect(statuses(explain([...paused, other]))).toEqual(["waiting", "ok"]);
  expect(statuses(explain([...paused, ...anew]))).toEqual(["waiting", "ok"]);
});

test("a paused call that is answered without running has an unknown outcome, and waits no longer", () => {
  const told = [{ role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "Not allowed." }] }];
  const run = explain([...paused, span(3, { "gen_ai.operation.name": "chat", "gen_ai.input.messages": told })]);
  expect([run.run.status, ...statuses(run)]).toEqual(["completed", "unknown"]);
});
