import { describe, expect, test } from "vitest";
import { isConfirmation } from "../../link/turns/confirmation.ts";
import { call, chat, say, system, user } from "../../testing/chat.ts";
import { explain, ROOT, span, toolAttributes } from "../../testing/spans.ts";

const turns = [
  system("Help with orders."),
  user("Cancel my order ORD-1234"),
  call("get_order", { id: "ORD-1234" }, { state: "open" }),
  say("Shall I cancel it?"),
  user("yes"),
  call("cancel_order", { id: "ORD-1234" }, "done"),
  say("Cancelled. Shall I tell the shop?"),
  user("yes"),
  say("Told them."),
];

describe.each([
  ["with tool spans", {}],
  ["with tools only inside messages", { toolSpans: false }],
  ["with no call ids", { callIds: false }],
  ["with neither", { toolSpans: false, callIds: false }],
])("a conversation %s", (_, options) => {
  const run = explain(chat(turns, options));

  test("has each message and call once, though history is resent", () => {
    expect(run.steps.map((step) => step.kind).join(" ")).toBe(
      "input input model tool model input model tool model input model",
    );
    expect(run.steps[3]).toMatchObject({ name: "get_order", status: "ok", resultPreview: '{"state":"open"}' });
    expect(run.expansion.rounds).toHaveLength(3);
  });

  test("has the edges that its structure gives", () => {
    expect(run.edgesOf("requested")).toEqual(["3>4", "7>8"]);
    expect(run.edgesOf("prompted")).toEqual(["2>3", "2>5", "5>6", "6>7", "6>9", "9>10", "10>11"]);
    expect(run.edgesOf("context")).toEqual(["1>3", "2>3", "3>5", "4>5", "5>7", "6>7", "7>9", "8>9", "9>11", "10>11"]);
  });

  test("leads from a yes back to the real request", () => {
    expect(run.stepOf(run.why("cancel_order").trigger.event)).toBe(2);
  });

  test("counts the tokens of model calls alone", () => {
    expect(run.usage).toMatchObject({ inputTokens: 500, outputTokens: 50 });
  });
});

test.each([true, false])("a reused call id pairs with the nearest open call (tool spans: %s)", (toolSpans) => {
  const polls = ["queued", "queued", "done"].map((state) => call("get_job", { id: "J-100" }, state, "same"));
  const run = explain(chat([user("wait for it"), ...polls, say("Done.")], { toolSpans }));
  expect(run.edgesOf("requested")).toEqual(["2>3", "4>5", "6>7"]);
  expect(run.steps.filter((step) => step.kind === "tool").map((step) => step.resultPreview)).toEqual([
    "queued",
    "queued",
    "done",
  ]);
});

test("a tool whose clock runs behind still follows the model call that asked for it", () => {
  const records = chat([user("go"), call("get_order", {}, "x")]);
  Object.assign(records[2], { start: records[0].start, end: records[0].start });
  expect(explain(records).steps.map((step) => step.kind)).toEqual(["input", "model", "tool"]);
});

test("a call that was never answered has an unknown outcome", () => {
  const run = explain(chat([user("pay"), call("pay", { to: "bob" }, "ok")], { toolSpans: false }));
  expect(run.effects).toMatchObject([{ tool: "pay", status: "unknown" }]);
});

test("coming earlier is no edge", () => {
  const steps = [1, 2, 3].map((n) => span(n, toolAttributes(`tool${n}`, { n }, "fine"), { parent: ROOT }));
  expect(explain([span(ROOT, {}, { at: 0 }), ...steps]).edges).toEqual([]);
});

test("a confirmation is short, and agrees", () => {
  expect(
    ["Yes, go ahead", "ok", "Looks right, please proceed.", "はい", "Sí, por favor"].filter(
      (text) => !isConfirmation(text),
    ),
  ).toEqual([]);
  expect(
    ["Sure, my id is A-17", "No, don't go ahead", "Yesterday it broke", "Yes, but not that one"].filter(isConfirmation),
  ).toEqual([]);
});
