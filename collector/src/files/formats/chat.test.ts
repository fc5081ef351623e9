import { ATTR, DEFAULT_LIMITS, GEN_AI } from "@headwater/model";
import { describe, expect, it } from "vitest";
import { fixture, jsonLines, read, recordsOf } from "../../testing/files.ts";

const attributesOf = (content, limits) => recordsOf(content, limits).map(({ attributes }) => attributes);
const partsOf = (attributes) => JSON.parse(attributes[GEN_AI.outputMessages])[0].parts;
const idsOf = (content) => read(content).batches.map(({ records }) => records[0].traceId);
const messages = [
  { role: "user", content: "hi" },
  { role: "assistant", content: "hello" },
];

it("reads an OpenAI run", () => {
  const [run, system, person, lookup, found, reply, refund] = attributesOf(fixture("openai-refund.json"));
  expect(run).toEqual({
    [ATTR.kind]: "run",
    [ATTR.task]: "7",
    [ATTR.inventedTime]: "all",
    [GEN_AI.toolDefinitions]: '[{"function":{"name":"find_order"},"type":"function"}]',
    "headwater.run.status": "failed",
    "headwater.outcome.score": 0,
  });
  expect(system).toMatchObject({ [ATTR.kind]: "input", [ATTR.role]: "system", [ATTR.sourceMessage]: 0 });
  expect(person).toMatchObject({ [ATTR.role]: "person", [ATTR.actor]: "customer" });
  expect(lookup).toMatchObject({ [GEN_AI.requestModel]: "small-model", [ATTR.sawHistory]: true });
  expect(found).toMatchObject({
    [GEN_AI.toolCallId]: "c1",
    [GEN_AI.toolArguments]: '{"id": 9007199254740993}',
    [GEN_AI.toolResult]: '{"total": 40}',
    [ATTR.sourceMessage]: 2,
    [ATTR.sourceResultMessage]: 3,
  });
  expect(partsOf(reply)).toEqual([
    { type: "text", content: "Refunding now." },
    { type: "tool_call", id: "c1#2", name: "refund", arguments: '{"amount": 400}' },
  ]);
  expect(refund).toMatchObject({ [GEN_AI.toolCallId]: "c1#2", [ATTR.status]: "unknown" });
});

it("reads an Anthropic run", () => {
  const records = recordsOf(fixture("anthropic-invoice.json"));
  const [run, system, person, reply, balance, pay, last] = records.map(({ attributes }) => attributes);
  expect(records[0].name).toBe("Pay the invoice");
  expect(run).not.toHaveProperty(["headwater.run.status"]);
  expect([system, person, last].map((input) => [input[ATTR.input], input[ATTR.sourceMessage]])).toEqual([
    ["You pay invoices.", undefined],
    ["Pay this.\n[image]", 0],
    ["Stop there.", 2],
  ]);
  expect(partsOf(reply)[0]).toEqual({ type: "reasoning", content: "Check the balance too." });
  expect([balance[GEN_AI.toolResult], pay[GEN_AI.toolResult]]).toEqual(["12.50", "Declined"]);
  expect(pay[GEN_AI.toolArguments]).toContain("12345678901234567890");
  expect(records.filter(({ status }) => status.code === "error").map(({ name }) => name)).toEqual(["execute_tool pay"]);
});

it("puts the steps under one root, a millisecond apart", () => {
  const [root, ...steps] = recordsOf(messages);
  expect(root).toMatchObject({ name: "conversation", parentSpanId: "", start: "1000000", end: "4000000" });
  expect(steps).toMatchObject(["2000000", "3000000"].map((start) => ({ start, parentSpanId: root.spanId })));
});

it.each([
  [1, undefined, 1],
  ["0.0", "failed", 0],
  [null, undefined, undefined],
  ["", undefined, undefined],
])("reads a reward of %j", (reward, status, score) => {
  const [run] = attributesOf({ messages, reward });
  expect([run["headwater.run.status"], run["headwater.outcome.score"]]).toEqual([status, score]);
});

describe("a run's identity", () => {
  it("is the same in every wrapping, and ignores info", () => {
    const wrappings = ["messages", "traj", "history", "conversation"].map((key) => ({ [key]: messages }));
    for (const form of [...wrappings, [messages], [{ messages }], jsonLines(messages), { messages, info: { a: 1 } }]) {
      expect(read(form)).toEqual(read(messages));
    }
  });

  it("ignores the order of keys, as do its records", () => {
    const run = (data) => ({
      tools: [data],
      messages: [
        { role: "assistant", content: [{ type: "tool_use", name: "a", input: data }] },
        { role: "tool", content: data },
      ],
    });
    expect(read(run({ a: 1, b: 2 }))).toEqual(read(run({ b: 2, a: 1 })));
  });

  it("differs between trials and between copies in one file, but not with the place in it", () => {
    const runs = [{ messages, trial: 1 }, { messages }, { messages }];
    const ids = idsOf(runs);
    expect(new Set(ids).size).toBe(3);
    expect(idsOf(messages)).toEqual([ids[1]]);
    expect(idsOf(jsonLines(runs))).toEqual(ids);
  });
});

describe("pairing", () => {
  const ask = (...calls) => ({
    role: "assistant",
    tool_calls: calls.map(([id, name]) => ({ id, function: { name, arguments: "{}" } })),
  });
  const answer = (content, tool_call_id, name) => ({ role: "tool", content, tool_call_id, name });
  const tools = (list) => attributesOf(list).filter((span) => span[GEN_AI.toolName]);
  const pairs = (...list) => tools(list).map((span) => `${span[GEN_AI.toolName]}=${span[GEN_AI.toolResult] ?? "?"}`);

  it("gives a repeated id to the nearest open call", () => {
    expect(pairs(ask(["x", "a"]), ask(["x", "b"]), answer("1", "x"))).toEqual(["a=?", "b=1"]);
  });

  it("follows names, then order, where there are no ids", () => {
    const calls = ask([null, "a"], [null, "b"], [null, "c"]);
    expect(pairs(calls, answer("3", null, "c"), answer("1"), answer("2", "lost"))).toEqual(["a=1", "b=2", "c=3"]);
  });

  it("never gives a result to a call with another id, or to an old call of another name", () => {
    expect(pairs(ask(["x", "a"]), answer("1", "y", "a"))).toEqual(["a=?", "a=1"]);
    expect(pairs(ask(["x", "a"]), messages[1], answer("1", null, "shell"))).toEqual(["a=?", "shell=1"]);
    expect(pairs(ask(["x", "a"]), answer("1", null, "executor"))).toEqual(["a=1"]);
  });

  it("reads one message that answers several calls", () => {
    const both = { ...answer("2\n\n1"), tool_responses: [answer("2", "y"), answer("1", "x")] };
    expect(pairs(ask(["x", "a"], ["y", "b"]), both)).toEqual(["a=1", "b=2"]);
  });

  it("reads the legacy function call", () => {
    const call = { role: "assistant", content: null, function_call: { name: "a", arguments: "{}" } };
    expect(pairs(call, { role: "function", name: "a", content: "1" })).toEqual(["a=1"]);
  });

  it("keeps a result that no call came before", () => {
    expect(tools([messages[0], answer("exit 1", "x", "shell")])).toEqual([
      {
        [GEN_AI.operation]: "execute_tool",
        [GEN_AI.toolName]: "shell",
        [GEN_AI.toolResult]: "exit 1",
        [ATTR.sourceMessage]: 1,
        [ATTR.sourceResultMessage]: 1,
        [ATTR.inventedTime]: "all",
      },
    ]);
  });

  it("gives every call an id of its own", () => {
    const calls = ask(...["x", "x#2", "x", "x#3", null, null].map((id) => [id, "a"]));
    expect(new Set(tools([calls]).map((span) => span[GEN_AI.toolCallId])).size).toBe(6);
  });
});

describe("content", () => {
  it("keeps a tool's own data, even where it looks like parts", () => {
    const content = [{ name: "a.txt", type: "file" }];
    expect(attributesOf([{ role: "tool", content }])[1][GEN_AI.toolResult]).toBe(JSON.stringify(content));
  });

  it("keeps an unknown part as text, with a warning", () => {
    const file = [{ role: "user", content: [{ type: "poll", choice: "B7" }] }];
    expect(attributesOf(file)[1][ATTR.input]).toContain("B7");
    expect(read(file).warnings).toEqual([expect.stringContaining('"poll"')]);
  });

  it("is cut at the value limit", () => {
    const [, input] = attributesOf([{ role: "user", content: "x".repeat(99) }], { ...DEFAULT_LIMITS, valueBytes: 50 });
    expect(input[ATTR.input]).toHaveLength(50);
    expect(JSON.parse(input[ATTR.cut])).toMatchObject([{ key: ATTR.input, bytes: 99 }]);
  });
});
