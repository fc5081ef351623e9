import { describe, expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";
import { details, word } from "../../testing/words.ts";

const blame = (run) => ({
  surface: run.stepOf(run.attribution.surface),
  cause: run.stepOf(run.attribution.suspects[0].event),
  class: run.attribution.suspects[0].class,
});

test("a migration whose first step is caught by its fifth", () => {
  const check = { "headwater.kind": "validation", "headwater.validation.verdict": "fail" };
  const run = explain(
    declared([
      tool("create_column", { type: "DateTime" }, "ok"),
      tool("copy_rows", {}, "ok", { links: [1] }),
      tool("create_index", {}, "ok", { links: [2] }),
      tool("switch_reads", {}, "ok", { links: [3] }),
      [check, { links: [4, [1, "evidence", "verifies"]] }],
    ]),
  );
  expect(blame(run)).toMatchObject({ surface: 5, cause: 1 });
  expect(run.attribution.distance.steps).toBe(4);
  expect(run.attribution.contaminated.map(run.stepOf)).toEqual([2, 3, 4]);
});

const orders = [
  { id: "ORD-1001", total: 284.15 },
  { id: "ORD-1002", total: 48.65 },
];
const refunding = (amount) => [
  user("refund my lamp"),
  call("list_orders", {}, orders),
  say(`The lamp is ORD-1002, for ${amount}.`),
  user("yes"),
  call("get_policy", {}, "Error: timeout"),
  call("get_policy", {}, "refundable"),
  call("refund", { order_id: "ORD-1002", amount }, "Error: the books do not balance"),
];

test("a value read from the neighbouring row is blamed where it was first stated, and a recovered error is no suspect", () => {
  const run = explain(chat(refunding(284.15)));
  expect(blame(run)).toEqual({ surface: 11, cause: 4, class: "misread-observation" });
  expect(run.attribution.summary).toContain("284.15 belongs to ORD-1001");
  expect(run.attribution.suspects.map(({ event }) => run.stepOf(event))).not.toContain(7);
});

test("with the right value, nothing earlier is blamed", () => {
  expect(blame(explain(chat(refunding(48.65))))).toMatchObject({ surface: 11, cause: 11 });
});

test("an invented value is blamed where it was first stated", () => {
  const run = explain(
    chat([
      user("pay it"),
      say("I will use card_998877."),
      user("ok"),
      call("pay", { card: "card_998877" }, "Error: declined"),
    ]),
  );
  expect(blame(run)).toEqual({ surface: 5, cause: 2, class: "invented-value" });
});

describe.each(["none", "irreversible"])("a failed check of a tool whose effect is %s", (reversibility) => {
  const said = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);
  const checking = (asked, value) =>
    explain(
      declared([
        [
          {
            "gen_ai.operation.name": "chat",
            "gen_ai.input.messages": said("user", asked),
            "gen_ai.output.messages": said("assistant", JSON.stringify({ value })),
          },
        ],
        tool("quote", { value }, "done", {}, details({ effect: { reversibility } })),
        word("validation", { verdict: "fail" }, { links: [[2, "evidence", "verifies"]] }),
      ]),
    );

  test.each(["SKU-99817", 84.65])("is blamed on the model call that invented its argument, %s", (value) => {
    expect(blame(checking("Which?", value))).toEqual({ surface: 4, cause: 2, class: "invented-value" });
  });

  test("is blamed on the tool if its argument had a source", () => {
    expect(blame(checking("Is it SKU-99817?", "SKU-99817"))).toEqual({ surface: 4, cause: 3, class: "verification" });
  });
});

test("a run with no fault has no attribution, unless it is marked as failed, and then no clear cause", () => {
  const records = chat([user("what is 2+2?"), call("search", {}, "Error: busy"), call("calculate", {}, "5"), say("5")]);
  expect(explain(records)).toMatchObject({ attribution: null, run: { status: "completed" } });
  const marked = explain(chat([user("what is 2+2?"), say("5")]), { failed: true });
  expect(marked).toMatchObject({ attribution: { verdict: "no-clear-cause" }, run: { status: "failed" } });
  expect(marked.stepOf(marked.attribution.surface)).toBe(2);
});

const signalsOf = (...turns) =>
  explain(chat(turns), { failed: true }).attribution.suspects.flatMap(({ signals }) => signals);

test("a count is checked against the list that it speaks of", () => {
  const variants = Array.from({ length: 12 }, (_, n) => ({ size: n, available: n < 10 }));
  const counting = (said) =>
    signalsOf(user("how many?"), call("get_product", {}, { variants }), say(`There are ${said} available options.`));
  expect(counting(11)).toContain("misread-result");
  expect(counting(10)).not.toContain("misread-result");
});

test("an earlier write is blamed for a refusal that it can explain, and not for a timeout", () => {
  const failingWith = (error) =>
    blame(
      explain(
        chat([
          user("change ORD-1002"),
          call("modify_items", { id: "ORD-1002" }, "ok"),
          call("modify_address", { id: "ORD-1002" }, error),
        ]),
      ),
    );
  expect(failingWith("Error: the order is locked").cause).toBe(3);
  expect(failingWith("Error: timed out").cause).toBe(5);
});

test("leads alone never give a likely cause", () => {
  const run = explain(
    chat([
      user("how tall?"),
      say("Let's assume 312.5 metres, built in 1887."),
      user("in feet?"),
      say("312.5 m is a lot."),
    ]),
    { failed: true },
  );
  expect(blame(run).cause).toBe(2);
  expect(run.attribution.verdict).toBe("no-clear-cause");
});

test("a payment to someone else does not make up for one that failed", () => {
  const run = explain(
    chat([
      user("Pay Ann and Bob"),
      call("pay", { to: "Ann" }, "Error: account closed"),
      call("pay", { to: "Bob" }, "ok"),
      say("Both paid."),
    ]),
  );
  expect([run.edgesOf("lineage"), blame(run).surface]).toEqual([[], 3]);
});

test("an outage is not blamed on a step that the failed call did not depend on", () => {
  const run = explain(
    chat([
      user("cancel it"),
      call("cancel", { id: "ORD-1002" }, "ok"),
      call("send_email", {}, "Error: SMTP server unavailable"),
    ]),
  );
  expect(blame(run)).toMatchObject({ surface: 5, cause: 5 });
});

test("a run's own error is its surface, rather than one that it got past", () => {
  const records = declared([tool("get_avatar", {}, "Error: 404"), tool("get_order", {}, "x")]);
  records[0].status = { code: "error", message: "KeyError: total" };
  expect(explain(records).attribution).toMatchObject({
    surface: records[0].spanId,
    verdict: "no-clear-cause",
    summary: expect.stringContaining("KeyError"),
  });
});

test("the error of a span inside the failed step is told", () => {
  const run = explain(
    declared([
      tool("get_order", {}, undefined, { error: "internal error" }),
      [{}, { parent: 1, error: "too many connections" }],
    ]),
  );
  expect(run.attribution.summary).toContain("too many connections");
});
