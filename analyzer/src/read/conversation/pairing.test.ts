import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const json = JSON.stringify;
const ASK = { role: "user", content: "Count the lamps." };
const asks = (...calls) => ({
  role: "assistant",
  tool_calls: calls.map(([id, sku, name = "count"]) => ({ id, function: { name, arguments: json({ sku }) } })),
});
const answer = (id, content) => ({ role: "tool", tool_call_id: id, content });
const DONE = { role: "assistant", content: "That is all." };
const model = (sent, reply) => [
  { "gen_ai.operation.name": "chat", "gen_ai.input.messages": json(sent), "gen_ai.output.messages": json([reply]) },
];
const callsIn = (run) =>
  run.steps
    .filter(({ kind }) => kind === "tool")
    .map(({ name, preview, resultPreview, status }) => [name, preview?.match(/LM-\d/)?.[0], resultPreview, status]);
const exchange = (reply, results, between = []) =>
  explain(declared([model([ASK], reply), ...between, model([ASK, reply, ...results], DONE)]));

test.each([
  ["another style of id", ["fc_a", "fc_b"], ["call_x", "call_y"]],
  ["no ids", [], []],
  ["ids on the calls alone", ["c1", "c2"], []],
  ["ids on the results alone", [], ["c1", "c2"]],
  ["one id for both", ["c1", "c1"], ["c1", "c1"]],
])("calls made together pair up once with %s", (_, [a, b], [x, y]) => {
  expect(callsIn(exchange(asks([a, "LM-3"], [b, "LM-9"]), [answer(x, "12"), answer(y, "Error: shut")]))).toEqual([
    ["count", "LM-3", "12", "ok"],
    ["count", "LM-9", "Error: shut", "error"],
  ]);
});

test("where ids match nothing, a result goes to the call that it names, and a gap calls it a guess", () => {
  const run = exchange(asks(["fc_a", "LM-3"], ["fc_b", "LM-9"]), [answer("call_y", "LM-9: 4"), answer("call_x", "12")]);
  expect(callsIn(run).map(([, sku, result]) => [sku, result])).toEqual([
    ["LM-3", "12"],
    ["LM-9", "LM-9: 4"],
  ]);
  expect(run.gaps).toMatchObject([{ kind: "missing-result", events: [run.steps[2].id, run.steps[3].id] }]);
});

test("a result goes to the span that recorded it, whichever ran first", () => {
  const spans = [tool("count", { sku: "LM-9" }, "shut"), tool("count", { sku: "LM-3" }, "12")];
  const results = [answer(undefined, "12"), { ...answer(undefined, "shut"), status: "error" }];
  expect(callsIn(exchange(asks([undefined, "LM-3"], [undefined, "LM-9"]), results, spans))).toEqual([
    ["count", "LM-9", "shut", "error"],
    ["count", "LM-3", "12", "ok"],
  ]);
});

test("a result with another id of the same style answers another call", () => {
  const statuses = callsIn(exchange(asks(["call_a", "LM-3"]), [answer("call_z", "12")])).map((call) => call.at(-1));
  expect(statuses).toEqual(["unknown", "ok"]);
});

test("results that OpenInference's list drops, or gives as the user's words, are read from the raw request", () => {
  const reply = asks(["t1", "LM-3"], ["t2", "LM-9"]);
  const content = [
    ["t1", "12"],
    ["t2", "4"],
  ].map(([tool_use_id, content]) => ({ type: "tool_result", tool_use_id, content }));
  const listed = {
    "0.message.role": "user",
    "0.message.content": ASK.content,
    "2.message.role": "user",
    "2.message.content": "4",
    "2.message.tool_call_id": "t2",
  };
  const second = {
    "openinference.span.kind": "LLM",
    "input.value": json({ messages: [ASK, reply, { role: "user", content }] }),
    ...Object.fromEntries(Object.entries(listed).map(([key, value]) => [`llm.input_messages.${key}`, value])),
  };
  const run = explain(declared([model([ASK], reply), [second]]));
  expect(callsIn(run)).toEqual([
    ["count", "LM-3", "12", "ok"],
    ["count", "LM-9", "4", "ok"],
  ]);
  expect(run.steps.filter(({ kind }) => kind === "input")).toHaveLength(1);
});

test.each([
  ["one of two", ["transfer_to_depot", "transfer_to_lamp_desk"], "Multiple handoffs requested"],
  ["one with a name of its own", ["escalate"], undefined],
])("a handoff's span is the call that asked for it: %s", (_, names, error) => {
  const handoff = [{ "openinference.span.kind": "TOOL" }, { name: "handoff to Lamp Desk", error }];
  const run = exchange(
    asks(...names.map((name) => [name, "LM-3", name])),
    names.map((name) => answer(name, "noted")),
    [handoff],
  );
  expect(callsIn(run).map(([name, , , status]) => [name, status])).toEqual(names.map((name) => [name, "ok"]));
});
