import { expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { uncaptured } from "../../testing/erase.ts";
import { explain } from "../../testing/spans.ts";
import { CheckedPolicy } from "./checked-policy.ts";

const policyOf = (condition) => ({ constraints: [{ name: "the rule", when: { tool: "refund", if: condition } }] });
const refund = call("refund", { order_id: "OR-1204", amount: 12.5, count: 2 }, { fee: 1 });
const order = (status) => call("get_order", { order_id: "OR-1204" }, { status, lines: [{ sku: "K-77", price: 6.25 }] });

function verdict(condition, ...before) {
  const { findings } = explain(chat([user("It is broken."), ...before, refund]), { policies: [policyOf(condition)] });
  const finding = findings.find(({ check }) => check === "the rule");
  return finding?.rule === "constraint-unchecked" ? finding.message : finding !== undefined;
}

test("a finding cites the write and the read, and quotes the field", () => {
  const run = explain(chat([user("Refund 12.5."), order("lost"), refund]), {
    policies: [policyOf("known(args.order_id).status != 'delivered'")],
  });
  const finding = run.findings.find(({ rule }) => rule === "constraint-broken");
  expect(finding).toMatchObject({ basis: "policy", severity: "high", check: "the rule" });
  expect(finding.events.map(run.stepOf)).toEqual([5, 3]);
  expect(finding.message).toContain('Step 3 (get_order) had shown status: "lost".');
});

test.each([
  ["known(args.order_id).status == 'delivered'", true],
  ["known('K-77').price * args.count == args.amount", true],
  ["known('K-77').price * 2 == args.amount", true],
  ["known(args.order_id).lines.map(line, line.price).sum() < args.amount", true],
  ["size(calls.filter(call, call.tool == 'get_order' && call.ok)) == 2", true],
  ["said.exists(words, words.matches('(?i)BROKEN'))", true],
  ["'a.matches(b)'.matches('matches') && result.fee == 1 && ok", true],
  ["now > time('2001-02-03') && time('2001-02-03 04:05') < time('2001-02-03T04:05:00-01:00')", true],
  ["has(args.note) && args.note == ''", false],
  ["args.amount > 100 && known('nothing').x", false],
])("%s is %s", (condition, holds) => {
  expect(verdict(condition, order("open"), order("delivered"))).toBe(holds);
});

test("a check that lacks a record, a field or content is unknown", () => {
  expect(verdict("known(args.order_id).status == 'x'")).toContain('the agent had read no record for "OR-1204"');
  expect(verdict("known(args.order_id).state == 'x'", order("open"))).toContain("state");
  const policies = [policyOf("args.amount > 1")];
  expect(explain(chat([user("Go."), refund]).map(uncaptured), { policies }).findings).toEqual([]);
});

test("a record is known by its own id, and not by one that it refers to", () => {
  const parcel = call("get_parcel", {}, { parcel_id: "PA-1", order_id: "OR-1204", status: "sent" });
  expect(verdict("known(args.order_id).status == 'open'", order("open"), parcel)).toBe(true);
});

test("a result that was asked for together with the call was not known", () => {
  const { findings } = explain(chat([user("Go."), say("", order("lost"), refund)]), {
    policies: [policyOf("known(args.order_id).status == 'lost'")],
  });
  expect(findings.filter(({ check }) => check).map(({ rule }) => rule)).toEqual(["constraint-unchecked"]);
});

test("neither a pattern nor a loop can run for long", () => {
  expect(verdict(`'${"a".repeat(200)}!'.matches('^(a+)+$')`)).toBe(false);
  const many = call("get_order", { order_id: "OR-1204" }, { rows: Array.from({ length: 2000 }, (_, n) => n) });
  const rows = "known(args.order_id).rows";
  expect(verdict(`${rows}.exists(a, ${rows}.exists(b, ${rows}.exists(c, a + b + c < 0)))`, many)).toContain("20,000");
});

test.each([
  ["arg.amount > 1", "Unknown variable: arg"],
  ["args.amount >", "Unexpected token"],
  ["size(said)", "true or false"],
  ["tool.matches('(')", "missing closing"],
  ["calls.all(a, calls.all(b, calls.all(c, calls.all(d, ok))))", "nested"],
])("%s is refused", (condition, words) => {
  expect(CheckedPolicy.safeParse(policyOf(condition)).error.issues).toMatchObject([
    { path: ["constraints", 0, "when", "if"], message: expect.stringContaining(words) },
  ]);
});
