import { expect, test } from "vitest";
import { call, chat, say, system, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";
import { buildRun } from "../growing-run.ts";

const RULES = system(`A pet costs 40 dollars a stay.
If a room was not ready, offer a voucher with an amount of $40 for each guest.
If a stay was called off by us, offer a voucher with an amount of $90 for each guest.`);
const stay = (id, rate, guests = ["Ada"]) =>
  call("get_stay", { id }, { id, member: "m_771", nights: [{ room: "R-101", price: rate }], guests });

/** The source of the last statement of a value: its step's name, and its excerpt or sum. */
function sourceOf(value, ...turns) {
  const use = buildRun(chat(turns))
    .uses.flat()
    .findLast((one) => one.value.text === value);
  const { event, path, text, start } = use.origin ?? {};
  return (
    use.derivation?.expression ?? (event && `${event.role ?? event.name} ${path || text.slice(start, start + 12)}`)
  );
}

test("a calculator's result wins over an old price", () => {
  const pay = call("pay_stay", { member: "m_771", payments: [{ card: "card_55", amount: 70 }] }, "ok");
  const turns = [
    stay("ST-1001", 70),
    call("calculate", { sum: "250 - 180" }, "70.0"),
    say("$70 is left."),
    user("Yes."),
  ];
  expect(sourceOf("70", user("I am m_771, card_55."), ...turns, pay)).toBe("calculate 70.0");
});

test.each([
  ["90", "the price of a room"],
  ["40", "another sentence's fee"],
])("the instructions' rate of %s wins over %s", (amount) => {
  const send = call("send_voucher", { member: "m_771", amount: +amount }, "ok");
  expect(sourceOf(amount, RULES, user("I am m_771."), stay("ST-1001", 90), send)).toBe(`system ${amount} for each `);
});

test("a person who repeats the agent's sum is not its source", () => {
  const turns = [RULES, user("About ST-1001."), stay("ST-1001", 75, ["Ada", "Bo", "Cy"]), say("I can offer $120.")];
  const send = call("send_voucher", { amount: 120 }, "ok");
  expect(sourceOf("120", ...turns, user("Fine, $120 then."), send)).toBe("3 × 40");
});

test("a name is not copied from a code", () => {
  const turns = [call("list_ports", {}, { ports: ["RIO"] }), call("get_member", {}, { first_name: "Rio" })];
  expect(sourceOf("Rio", user("Go."), ...turns, call("book", { name: "Rio" }, "ok"))).toBe("get_member /first_name");
  expect(sourceOf("Rio", user("Go."), turns[0], call("book", { name: "Rio" }, "ok"))).toBeUndefined();
});

test("a figure in a reply comes from the record that the words around it name", () => {
  const member = call("get_member", {}, { card: { last_four: "4417" }, coupon: { balance: 90 } });
  const offers = call("search", {}, [{ room: "R-207", price: 90 }]);
  const reply = say("You have:\n- A card ending in 4417\n- A coupon with a $90 balance");
  expect(sourceOf("90", RULES, user("Go."), member, user("Rooms?"), offers, reply)).toBe("get_member /coupon/balance");
});

test("where no holder wins there is no origin, and each has an edge that says so", () => {
  const offers = [call("a", {}, { price: 618 }), call("b", {}, { price: 618 })];
  const run = explain(chat([user("Go."), ...offers, call("buy", { price: 618 }, "ok")]));
  const [{ grounding, origin, excerpt, alternatives }] = run.effects[0].arguments;
  expect([grounding, origin, excerpt, alternatives.map(run.stepOf)]).toEqual(["copied", undefined, undefined, [3, 5]]);
  const edges = run.edges.filter(({ kind }) => kind === "value");
  expect(edges.map(({ confidence, evidence }) => [confidence, evidence[0].oneOf])).toEqual([
    [0.5, 2],
    [0.5, 2],
  ]);
});

test("a person may mean something else by a date that the agent has mentioned", () => {
  const old = call("get_stay", {}, { nights: [{ room: "R-101", date: "2027-05-25" }] });
  const turns = [user("Go."), old, say("Your stay ends on May 25."), user("Also book a table for May 25.")];
  const run = explain(chat([...turns, call("book_table", { date: "2027-05-25" }, "ok")]));
  expect(run.effects[0].arguments[0].origin).toBeUndefined();
  expect(run.effects[0].arguments[0].alternatives.map(run.stepOf)).toEqual([3, 5]);
});
