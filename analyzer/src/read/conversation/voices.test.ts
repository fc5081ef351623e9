import { describe, expect, test } from "vitest";
import { explain, span } from "../../testing/spans.ts";

const user = (content) => ({ role: "user", content });
const said = (content) => ({ role: "assistant", content });
const asks = { role: "assistant", tool_calls: [{ id: "c1", function: { name: "track", arguments: "{}" } }] };
const chat = (n, sent, reply, options) =>
  span(n, { "gen_ai.operation.name": "chat", "gen_ai.input.messages": sent, "gen_ai.output.messages": reply }, options);
const inTrace = (n) => ({ traceId: `${n}`.repeat(32) });
const voices = (records) => explain(records).steps.flatMap(({ role, round }) => (role ? `${role} ${round}` : []));

describe("a conversation with a trace for each turn", () => {
  const turns = [user("Cancel it"), said("Sure?"), user("yes"), said("Tell the shop?"), user("yes"), said("Done.")];
  const THREE = ["person 1", "person 2", "person 3"];

  test.each([
    ["resends its history", (at) => turns.slice(0, at)],
    ["sends a window of it", (at) => turns.slice(Math.max(0, at - 2), at)],
    ["leaves it with the provider", (at) => turns.slice(at - 1, at)],
  ])("has a round for each, if it %s", (_, sent) => {
    expect(voices([1, 3, 5].map((at) => chat(at, sent(at), turns[at], inTrace(at))))).toEqual(THREE);
  });

  test("has each request once, where an agent span holds it too", () => {
    const records = [1, 3, 5].flatMap((at) => [
      span(at, { "gen_ai.operation.name": "invoke_agent", "gen_ai.input.messages": [turns[at - 1]] }, inTrace(at)),
      chat(at + 1, turns.slice(0, at), turns[at], { parent: at, ...inTrace(at) }),
    ]);
    expect(voices(records)).toEqual(THREE);
  });

  test("gains no round from a request that was first sent inside a template", () => {
    const first = chat(1, [user("Answer kindly: Cancel it")], turns[1], inTrace(1));
    expect(voices([first, chat(2, turns.slice(0, 3), turns[3], inTrace(2))])).toEqual([
      "person 1",
      "agent 1",
      "person 2",
    ]);
  });

  test("recovers a reply that only the next prompt holds", () => {
    const run = explain([
      chat(1, turns.slice(0, 1), undefined, inTrace(1)),
      chat(2, turns.slice(0, 3), turns[3], inTrace(2)),
    ]);
    expect(run.steps.map(({ preview }) => preview)).toEqual(["Cancel it", "Sure?", "yes", "Tell the shop?"]);
    expect(run.steps[1].inferred).toContain("reply");
  });
});

test("a recovered reply brings its calls", () => {
  const result = { role: "tool", tool_call_id: "c1", content: "Oslo" };
  const run = explain([chat(1, [user("Where?")]), chat(2, [user("Where?"), asks, result])]);
  expect(run.steps[2]).toMatchObject({ name: "track", resultPreview: "Oslo" });
  expect(run.edgesOf("requested")).toEqual(["2>3"]);
});

describe("a framework in the user's voice opens no round", () => {
  const first = chat(2, [user("Write a joke")], said("A pun."), { parent: 1 });
  const followUp = chat(3, [user("Write a joke"), said("A pun."), user("Shorter")], said("Pun."), { parent: 1 });
  const root = (input) => span(1, { "openinference.span.kind": "CHAIN", "input.value": input }, { ms: 9000 });

  test("when it starts another history", () => {
    expect(voices([root(), first, chat(3, [user("Rate: A pun.")], said("2"), { parent: 1 })])).toEqual([
      "person 1",
      "agent 1",
    ]);
  });

  test("when it goes on inside a call that had its input already", () => {
    expect(voices([root("jokes"), first, followUp])).toEqual(["person 1", "agent 1"]);
    expect(voices([root(), first, followUp])).toEqual(["person 1", "person 2"]);
  });

  test("when it hands back a call's result", () => {
    const run = explain([
      chat(1, [user("Where?")], asks),
      chat(2, [user("Where?"), said("Calling track"), user("Observation: Oslo")]),
    ]);
    expect(run.steps.map(({ kind }) => kind)).toEqual(["input", "model", "tool", "model"]);
    expect(run.steps[2]).toMatchObject({ status: "ok", resultPreview: "Observation: Oslo" });
  });

  test("when it hands back what code printed, however many steps later", () => {
    const code = said("```py\nprint(helper())\n```");
    const helper = [2, 3, 4].map((n) => chat(n, [user(`Part ${n}`)], said("ok")));
    const run = explain([chat(1, [user("Go")], code), ...helper, chat(5, [user("Go"), code, user("Observation: 7")])]);
    expect(run.steps.at(-2)).toMatchObject({ kind: "tool", name: "run code", round: 1 });
    expect(run.edgesOf("requested")).toEqual(["2>9"]);
  });
});
