import { expect, test } from "vitest";
import { call, chat, say, system, user } from "../../testing/chat.ts";
import { declared, explain, span, tool } from "../../testing/spans.ts";
import { effect, word } from "../../testing/words.ts";

const told = (part) => part.statements.map(({ text }) => text).join("\n");
const groundsOf = (run) =>
  run.edges.flatMap(({ kind, from, to, relation }) =>
    kind === "grounds" ? `${run.stepOf(from)} ${relation} ${run.stepOf(to)}` : [],
  );

const RULES = `You work for a gym.
## Freezing
A membership can be frozen for a month.
## Closing
Greet the member. Close a membership only if no debt is open. Lockers are emptied on Fridays.`;
const member = {
  id: "GYM-7741",
  email: "kai@example.org",
  joined: "2021-02-03",
  visits: 212,
  locker: 48,
  plan: "annual",
  open_debt: true,
};
const closing = (instructions = RULES) =>
  explain(
    chat([
      system(instructions),
      user("End GYM-7741, please."),
      call("get_membership", { id: "GYM-7741" }, member),
      call("get_membership", { id: "GYM-9000" }, { id: "GYM-9000", open_debt: false }),
      call("close_membership", { id: "GYM-7741" }, "ok"),
    ]),
  );

test("an effect's grounds are the record of its target, with the telling fields, and the sentence that speaks of it", () => {
  const run = closing();
  const { grounds } = run.why();
  expect(groundsOf(run)).toEqual(["4 acts-on 8", "1 falls-under 8"]);
  expect(told(grounds)).toContain("which gave plan: annual, open_debt: true.");
  expect(told(grounds)).toContain('"Close a membership only if no debt is open."');
  expect(grounds.statements.every(({ inferred }) => inferred)).toBe(true);
});

test("without a ground a step might differ, and is not said to be lost", () => {
  const run = closing();
  const { verdicts } = run.slice({ without: "4" }).counterfactual;
  expect(verdicts[run.why().event]).toBe("might-differ");
});

test("a part for which nothing is recorded has no statements", () => {
  const why = closing("Be kind.").why();
  expect(why.grounds.instruction).toBeNull();
  for (const part of ["findings", "priorAttempts", "idempotency", "authorization"])
    expect(why[part].statements).toEqual([]);
});

test("the row of a list is the record, and a lookup that was asked for along with the effect is none", () => {
  const rows = [
    { id: "GYM-7741", frozen: true },
    { id: "GYM-9000", frozen: false },
  ];
  const together = say(
    "",
    call("get_membership", { id: "GYM-9000" }, rows[1]),
    call("close_membership", { id: "GYM-9000" }, "ok"),
  );
  const run = explain(chat([user("Close the one that is active"), call("list_memberships", {}, rows), together]));
  expect(told(run.why().grounds)).toBe(
    "The agent had read about GYM-9000 at step 3 (list_memberships), which gave frozen: false.",
  );
});

test("a fix cites the error that names its file, and the failed check quotes that error and the edit behind it", () => {
  const error = "error[E0432]: unresolved import `chrono_tz`\n --> src/clock.rs:1:5";
  const run = explain(
    chat([
      user("Add time zones"),
      call("write_file", { path: "src/clock.rs", content: "use chrono_tz::Tz;" }, "ok"),
      call("write_file", { path: "src/main.rs", content: "mod clock;" }, "ok"),
      call("bash", { command: "cargo test" }, `${error}\nexit code 101`),
      call("read_file", { path: "notes.txt" }, "none"),
      call("write_file", { path: "src/clock.rs", content: "use std::time;" }, "ok"),
      call("write_file", { path: "src/other.rs", content: "" }, "ok"),
    ]),
  );
  expect(groundsOf(run).filter((link) => !link.includes("judged"))).toEqual(["3 quotes 7", "7 responds-to 11"]);
  expect(told(run.why("11").grounds)).toContain("unresolved import `chrono_tz`");
  expect(run.why("11").summary).toContain("answers the failure of step 7");
  expect(told(run.why("7").result)).toContain("unresolved import");
  expect(told(run.why("7").grounds)).toContain('quotes "chrono_tz", which step 3');
});

test("in a retrieval pipeline the request is the question, and the documents are resources that fed the answer", () => {
  const kind = (name, input, rest = {}) => ({ "openinference.span.kind": name, "input.value": input, ...rest });
  const [question, passage] = ["Can I bring my dog?", "Pets are welcome on the lower deck."];
  const run = explain([
    span(1, kind("CHAIN", question), { ms: 9000 }),
    span(
      2,
      kind("RETRIEVER", question, {
        "retrieval.documents.0.document.id": "pets-2017",
        "retrieval.documents.0.document.content": passage,
      }),
      { parent: 1, name: "Index.retrieve" },
    ),
    span(3, kind("RETRIEVER", "{}"), { parent: 2, at: 2100, ms: 100, name: "Index._retrieve" }),
    span(4, kind("LLM", '{"prompt": "Template(vars=[1])"}', { "output.value": "Yes, downstairs." }), { parent: 1 }),
    span(
      5,
      kind("LLM", "", {
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": `Context: ${passage}\nQuery: ${question}`,
      }),
      { parent: 4, at: 4100, ms: 100 },
    ),
  ]);
  expect(run.steps.map(({ kind, role }) => role ?? kind)).toEqual(["person", "tool", "agent", "model"]);
  expect(run.steps[0].preview).toBe(question);
  expect(groundsOf(run)).toEqual(["2 draws-on 4"]);
  expect(told(run.why().grounds)).toContain('"pets-2017"');
  expect(run.sliceSteps({ resource: "*pets-2017*" })).toEqual([2]);
});

test("a search's documents are grounds in their round, and not in the next", () => {
  const found = { results: [{ url: "https://example.org/pets", snippet: "Pets are welcome." }] };
  const run = explain(
    chat([user("Dogs?"), call("web_search", { q: "dogs" }, found), say("Yes."), user("Thanks"), say("Bye.")]),
  );
  expect(groundsOf(run)).toEqual(["3 draws-on 4"]);
});

test("a trigger is inferred once the agent has seen something else, and news from outside is not the person's", () => {
  const summaryOf = (...turns) => explain(chat([...turns, call("cancel", {}, "ok")])).why().summary;
  expect(summaryOf(user("Cancel it"))).toContain("set off by step 1 (the person's message).");
  expect(summaryOf(user("Cancel it"), call("get_news", {}, "none"))).toContain("(the person's message) [inferred]");
  expect(summaryOf(user('{"type": "invoice.overdue"}'))).not.toContain("person");

  const request = [{ "headwater.kind": "input", "headwater.input": "Watch the queue" }];
  const alarm = word("world", {}, {}, { "headwater.name": "alarm" });
  const why = explain(
    declared([request, tool("get_queue", {}, "empty"), word("wait", { for: "event" }), alarm, effect("ship")]),
  ).why();
  expect(why.summary).toContain("set off by step 4 (alarm) [inferred]");
  expect(told(why.trigger)).not.toContain("person");
});
