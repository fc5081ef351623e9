import { expect, test } from "vitest";
import { call, chat, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";

const refunding = (result, amount, request = "Refund it.") =>
  explain(chat([user(request), call("get_order", {}, result), call("send_refund", { amount }, "ok")]));

test.each([
  [{ total: 48.65 }, -48.65, "48.65 with its sign changed"],
  [{ total: -48.65 }, 48.65, "-48.65 with its sign changed"],
  ["Balance: -$48.65", "48.65", "-48.65 with its sign changed"],
  ["Total - 48.65", "-48.65", "48.65 with its sign changed"],
])("from %j, %j is no copy", (result, amount, expression) => {
  const why = refunding(result, amount).why();
  expect(why.arguments).toMatchObject([{ grounding: "derived", derivation: { expression } }]);
  expect(why.summary).toContain(`The sign of "amount" = ${amount} is the opposite of its source's.`);
});

test.each([
  [{ total: -48.65 }, -48.65],
  ["Balance: −48.65", "-$48.65"],
  [{ charged: 48.65, credited: -48.65 }, -48.65],
  ["invoice-48650", 48650],
])("from %j, %j is a copy", (result, amount) => {
  expect(refunding(result, amount).why().arguments).toMatchObject([{ grounding: "copied" }]);
});

test("the source that has the same sign is the one that is named", () => {
  expect(refunding({ total: -48.65 }, -48.65, "Take off 48.65.").origins).toEqual({ "/amount": "copied 3" });
});

test("a sum says that its result was made negative", () => {
  const [{ derivation }] = refunding({ price: 305.5, paid: 250.25 }, -55.25).why().arguments;
  expect(derivation.expression).toBe("305.5 - 250.25, made negative");
});
