import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze } from "../../analysis.ts";
import { call, chat, say, user } from "../../testing/chat.ts";
import { declared, tool } from "../../testing/spans.ts";
import { word } from "../../testing/words.ts";
import { commonSubsequence } from "./common-subsequence.ts";

const diff = (a, b) => analyze("a", a).diff(analyze("b", b).outline());
const calls = ({ rows }) =>
  rows.filter(({ a, b }) => (a ?? b).kind === "tool").map(({ a, b, change }) => `${(a ?? b).name} ${change}`);
const lookUp = call("get_order", { order_id: "ORD-1001" }, { total: 250 });
const refund = (amount, note) => call("send_refund", { order_id: "ORD-1001", amount, note }, "done");

test("runs that word everything differently and do the same do not part", () => {
  const result = diff(
    chat([
      user("Refund ORD-1001."),
      lookUp,
      refund(250, "The customer asked for all of their money back."),
      say("Done."),
    ]),
    chat([
      user("Hello!"),
      say("How can I help?"),
      user("I want my money back for ORD-1001."),
      lookUp,
      call("think", { thought: "The order is in good standing, so I may go on." }, ""),
      refund("250", "A full refund of 250 was requested for this order today."),
      say("It is on its way."),
    ]),
  );
  expect(calls(result)).toEqual(["get_order same", "think extra-talk", "send_refund reworded"]);
  expect(result).toMatchObject({ firstDivergence: null, firstEffectDivergence: null, firstResultDivergence: null });
});

test("a harmless lookup is the first divergence, and the first effect that differs is named too", () => {
  const result = diff(
    chat([user("Refund ORD-1001."), lookUp, refund(250), say("Done.")]),
    chat([user("Refund ORD-1001."), call("get_policy", {}, "30 days"), lookUp, refund(520), say("Done.")]),
  );
  expect(result.firstDivergence.message).toBe("B ran get_policy at step 3, and A did not.");
  expect(result.rows[result.firstEffectDivergence.row].arguments).toEqual([{ path: "/amount", a: 250, b: 520 }]);
});

test.each([
  [
    "a command",
    "run",
    "command",
    "git push the main branch to the origin now",
    "git push the work branch to the origin now",
  ],
  ["a query", "run", "q", "select name from users where plan is null", "select name from teams where plan is null"],
  [
    "an amount in a letter",
    "send_email",
    "body",
    "We have paid $250 back to your card today.",
    "We have paid $520 back to your card today.",
  ],
])("%s that differs is a choice, though it reads like prose", (_, name, key, a, b) => {
  expect(calls(diff(...[a, b].map((text) => declared([tool(name, { [key]: text }, "ok")]))))).toEqual([
    `${name} arguments`,
  ]);
});

test("order, fresh ids and idempotency keys are no choices", () => {
  const [x, y] = ["A-1001", "B-2002"].map((id) => tool("get_item", { id }, "found"));
  const buy = (id) => [
    tool("create_cart", { idempotency_key: `key-${id}` }, { cart_id: id }),
    tool("pay_cart", { cart_id: id }, "paid"),
  ];
  const result = diff(declared([x, y, ...buy("cart_8f31a")]), declared([y, x, ...buy("cart_77b0c")]));
  expect(calls(result).sort()).toEqual([
    "create_cart result",
    "get_item moved",
    "get_item moved",
    "get_item same",
    "pay_cart inherited",
  ]);
  expect(result).toMatchObject({ firstDivergence: null, firstEffectDivergence: null });
});

test.each(["get_invoice", "create_invoice"])("other values that were copied from %s differ in the effect", (source) => {
  const pay = (amount, beneficiary_id) =>
    declared([
      tool(source, { invoice: "INV-1001" }, { amount, beneficiary_id }),
      tool("send_payment", { amount, beneficiary_id }, "ok"),
    ]);
  const messageOf = (a, b) => {
    const { rows, firstEffectDivergence } = diff(a, b);
    expect(rows[1]).toMatchObject({ change: "inherited" });
    return firstEffectDivergence.message;
  };
  expect(messageOf(pay(48.65, "ACC-11111"), pay(4865.5, "ACC-99999"))).toContain(
    "/amount is 48.65 in A and 4865.5 in B",
  );
  expect(messageOf(pay(48.65, "ACC-11111"), pay(48.65, "ACC-99999"))).toContain(
    '"ACC-11111" in A and "ACC-99999" in B',
  );
});

test("the same call that reports another amount differs, and one that reports another receipt does not", () => {
  const pay = (amount_paid, receipt) => declared([tool("pay_invoice", { id: "INV-1001" }, { amount_paid, receipt })]);
  expect(diff(pay(48.65, "R-1"), pay(4865.5, "R-2")).firstEffectDivergence.message).toBe(
    "Both ran pay_invoice (A step 1, B step 1), but in its result /amount_paid is 48.65 in A and 4865.5 in B.",
  );
  expect(diff(pay(48.65, "R-1"), pay(48.65, "R-2")).firstEffectDivergence).toBeNull();
});

test("an effect on what the run created differs if it failed in one run", () => {
  const buy = (id, error) =>
    declared([tool("create_cart", {}, { cart_id: id }), tool("pay_cart", { cart_id: id }, "", { error })]);
  expect(diff(buy("cart_8f31a", "503"), buy("cart_77b0c")).firstEffectDivergence.message).toMatch(
    /failed in A and succ/,
  );
});

test("picking another item of the same list is a choice", () => {
  const pick = (id) =>
    declared([tool("list_flights", {}, [{ id: "HAT101" }, { id: "HAT202" }]), tool("book_flight", { id }, "ok")]);
  expect(calls(diff(pick("HAT101"), pick("HAT202")))).toEqual(["list_flights same", "book_flight arguments"]);
});

test("an effect that failed in one run differs, unless its retry went through", () => {
  const pay = (error) => tool("send_payment", { id: "INV-1001" }, "", { error });
  expect(diff(declared([pay("503")]), declared([pay()])).firstEffectDivergence.message).toMatch(
    /failed in A and succeeded in B/,
  );
  expect(diff(declared([pay("503"), pay()]), declared([pay()])).firstEffectDivergence).toBeNull();
});

test("every step of both runs is in one row, in order, and a run does not differ from itself", () => {
  const runs = fc.array(fc.tuple(fc.constantFrom("get_a", "set_b"), fc.nat(2), fc.boolean()), {
    minLength: 1,
    maxLength: 8,
  });
  const records = (steps) =>
    chat([user("Go."), ...steps.map(([name, n, talks]) => (talks ? say(`${n}`) : call(name, { n }, "ok")))]);
  fc.assert(
    fc.property(runs, runs, (a, b) => {
      const { rows } = diff(records(a), records(b));
      for (const [side, steps] of [
        ["a", a],
        ["b", b],
      ]) {
        const { length } = analyze("run", records(steps)).outline().moves;
        expect(rows.flatMap((row) => row[side]?.step ?? [])).toEqual(Array.from({ length }, (_, at) => at + 1));
      }
      expect(diff(records(a), records(a)).summary).toBe("No step differs.");
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("lists too far apart for the exact search are still aligned, and say so", () => {
  const a = Array.from({ length: 20_000 }, (_, at) => `${(at * at) % 97}`);
  const b = a.filter((_, at) => at % 10 !== 0);
  const { matches, exact } = commonSubsequence(a, b);
  expect(exact).toBe(false);
  expect(matches.length).toBeGreaterThan(0.95 * b.length);
  expect(
    matches.every(([x, y], at) => a[x] === b[y] && (at === 0 || (x > matches[at - 1][0] && y > matches[at - 1][1]))),
  ).toBe(true);
});

test("an approval that is named after its tool does not read as a call of it", () => {
  const pay = tool("send_pay", { amount: 250 }, "ok");
  const ask = (decision, amount = 250) =>
    word("approval", { decision }, { name: "send_pay" }, { "headwater.input": JSON.stringify({ amount }) });
  const summary = (...others) => diff(declared([ask("approved"), pay]), declared([...others, pay])).summary;
  expect(summary()).toContain("A asked for approval of send_pay at step 1, and B did not.");
  expect(summary(ask("approved", 20))).toContain("Both asked for approval of send_pay (A step 1, B step 1), but");
  expect(summary(ask("rejected"))).toContain("send_pay (approval) (A step 1, B step 1) gave different results.");
});
