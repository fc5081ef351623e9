import { expect, test } from "vitest";
import { explain, span, spanId, toolAttributes } from "../../testing/spans.ts";

const tokens = (input) => ({ "gen_ai.usage.input_tokens": input });
const chat = (input, more) => ({ "gen_ai.operation.name": "chat", ...tokens(input), ...more });
const agent = (more) => ({ "gen_ai.operation.name": "invoke_agent", ...more });
const from = (name, options) => ({ scope: { name, version: "" }, ...options });
const LONG = { ms: 9000 };

test("a model call inside another is one event, with the inner one's tokens", () => {
  const run = explain([span(1, chat(99), LONG), span(2, {}, { parent: 1 }), span(3, chat(10), { parent: 2 })]);
  expect(run.steps).toMatchObject([{ usage: { inputTokens: 10 }, source: { foldedSpanIds: [spanId(3)] } }]);
});

test("a model span around several calls is only their wrapper", () => {
  const run = explain([span(1, chat(30), LONG), span(2, chat(10), { parent: 1 }), span(3, chat(20), { parent: 1 })]);
  expect([run.steps.length, run.usage.inputTokens]).toEqual([2, 30]);
});

test.each([
  ["two instrumentations at once", from("b", { at: 1100 }), 1],
  ["two instrumentations at different times", from("b"), 2],
  ["one instrumentation at once", from("a", { at: 1100, name: "span 1" }), 2],
])("equal calls side by side, from %s", (_, second, expected) => {
  for (const attributes of [
    chat(10),
    chat(undefined, { "gen_ai.response.id": "r" }),
    toolAttributes("pay", {}, "ok", "c1"),
  ]) {
    expect(explain([span(1, attributes, from("a")), span(2, attributes, second)]).steps).toHaveLength(expected);
  }
});

test("our own span keeps its declarations inside a framework's span for the same tool", () => {
  const ours = {
    ...toolAttributes("pay", {}, "ok"),
    "headwater.stream": "s",
    "headwater.effect.reversibility": "irreversible",
  };
  const run = explain([
    span(1, { "headwater.kind": "approval" }),
    span(2, toolAttributes("pay", {}, "ok", "c1"), from("framework", LONG)),
    span(3, ours, { parent: 2, links: [[1, "authority"]] }),
  ]);
  expect(run.effects).toMatchObject([{ event: spanId(3), reversibility: "irreversible" }]);
  expect(run.edgesOf("authority")).toEqual(["1>2"]);
});

test("tokens that only wrappers report are counted once", () => {
  const wrappers = [span(1, agent(tokens(30)), LONG), span(2, agent(tokens(30)), { parent: 1, ms: 5000 })];
  const calls = [3, 4].map((n) => span(n, chat(undefined), { parent: 2 }));
  for (const run of [explain([...wrappers, ...calls]), explain(wrappers)]) {
    expect(run.usage.inputTokens).toBe(30);
    expect(run.gaps.map(({ message }) => message).join()).toContain("only as an agent's total");
  }
});

test("a wrapper's tokens are not added to those of calls that a missing span cut off from it", () => {
  expect(explain([span(1, agent(tokens(30)), LONG), span(3, chat(30), { parent: 2 })]).usage.inputTokens).toBe(30);
});

test("an agent that runs during a call, and is told its argument, is that call's sub-agent", () => {
  const told = (content) => chat(1, { "gen_ai.input.messages": [{ role: "user", content }] });
  const parentOfAgent = (brief) =>
    explain([
      span(1, {}, { ms: 20_000 }),
      span(2, toolAttributes("ask", { query: "price of tin" }, "3"), { parent: 1, ...LONG }),
      span(3, agent(), { parent: 1, ms: 3000 }),
      span(4, told(brief), { parent: 3 }),
    ]).events.find(({ kind }) => kind === "agent").parent;
  expect([parentOfAgent("price of tin"), parentOfAgent("something else")]).toEqual([spanId(2), spanId(1)]);
});

test("in a dump that names no scopes, span names tell two instrumentations apart", () => {
  expect(explain([span(1, chat(10)), span(2, chat(10), { at: 1100 })]).steps).toHaveLength(1);
});

test.each([
  ["the same arguments", { to: "kim" }, {}, 1],
  ["its lone argument, unnamed", "kim", {}, 1],
  ["its arguments as Python prints them", "{'to': 'kim'}", {}, 1],
  ["other arguments", { to: "lee" }, {}, 2],
  ["another time", { to: "kim" }, { at: 5000 }, 2],
])("our own span beside a framework's for the same tool, with %s", (_, input, options, expected) => {
  const ours = { ...toolAttributes("pay", { to: "kim" }, "ok"), "headwater.stream": "s" };
  const theirs = span(1, toolAttributes("pay", input, "ok"), from("framework", options));
  expect(explain([theirs, span(2, ours, { at: 1100, ms: 100 })]).steps).toHaveLength(expected);
});

test("wrapped calls that run at once each join the framework's span with their own arguments", () => {
  const ours = (to) => ({ ...toolAttributes("pay", [{ to }, { context: 1 }], "ok"), "headwater.stream": "s" });
  const run = explain([
    ...["kim", "lee"].map((to, at) => span(1 + at, toolAttributes("pay", { to }), from("framework", LONG))),
    ...["lee", "kim"].map((to, at) => span(3 + at, ours(to))),
  ]);
  expect(run.steps).toMatchObject([
    { id: spanId(4), preview: '{"to":"kim"}' },
    { id: spanId(3), preview: '{"to":"lee"}' },
  ]);
});
