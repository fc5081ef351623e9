import { describe, expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";

const policies = [{ humanDecisions: [{ name: "any change", when: { tool: "*" } }] }];
const run = (...turns) => explain(chat([user("Hello."), ...turns]), { policies });
const approvals = (...turns) => run(...turns).effects.map(({ approval }) => approval);

const OFFER = say("Reservation QX71ZP is non-refundable, so you would lose $480. Shall I cancel it?");
const CANCEL = call("cancel_reservation", { reservation_id: "QX71ZP" }, "ok");
const BOOK = call("book_flight", { flight: "HAT136", date: "2024-05-20", amount: 255 }, "ok");

describe.each([
  [
    "inferred",
    `Yes
    Yes, please go ahead, use the gift card, no insurance
    That's a shame, but yes, cancel it.
    No problem, go ahead. When will I get the email?
    Yes, cancel it. No need to call me.
    Yes, I understand that I won't get a refund. Go ahead.
    Please cancel it.
    Yes, cancel it. You have been very helpful.
    Sí, adelante, por favor.
    Ja, bitte stornieren.
    Да, отменяйте.
    好的，请取消。
    はい、お願いします。`,
  ],
  [
    "missing",
    `Yes, that is my booking. Do not cancel it, I only wanted to know the fee.
    Alright, never mind
    Yes... actually no.
    Yes, cancel the cancellation.
    Sure, cancel it... just kidding.
    Yes, but only if I get the full amount back.
    Okay, what would the refund be?
    Should I go ahead?
    I never said go ahead.
    Yeah, maybe.
    Yes, cancel it. Provided I am refunded.
    OK, without cancelling.
    Sure, let me think about it.
    Ok, but check with my wife first
    Sí, es mi reserva, pero no la cancele.
    Ja, aber bitte nicht stornieren.
    Oui, mais seulement si c'est gratuit.
    Да, но пока не отменяйте.
    好的，算了吧。
    可以退款吗？
    はい、でもキャンセルしないでください。`,
  ],
  [
    "unclear",
    `OK, I see.
    Ok, that's too much money to lose.
    Yes please, at the end of the year.
    Go ahead if it is free.
    Go ahead. Sorry, wrong chat.
    Go ahead and refund it.
    Go ahead on Friday.
    Yes, cancel it. Will I really lose $480?
    Use the gift card.
    Kyllä, peruuta se.`,
  ],
])("a reply stands as %s", (approval, replies) => {
  test.each(replies.split(/\n +/))("%s", (reply) => {
    const { effects, findings, edgesOf } = run(OFFER, user(reply), CANCEL);
    expect(effects[0].approval).toBe(approval);
    expect(findings.some(({ rule }) => rule === "gate-bypassed")).toBe(approval === "missing");
    expect(edgesOf("authority")).toHaveLength(approval === "inferred" ? 1 : 0);
  });
});

test.each([
  ["I found QX71ZP. Is that your booking?", "Yes", CANCEL, "missing"],
  ["Shall I look up the cancellation fee?", "Sure, go ahead.", CANCEL, "missing"],
  ["Cancelling costs $480. Would you like to keep it?", "Yes", CANCEL, "missing"],
  ["Shall I cancel reservation LM22RT?", "Yes", CANCEL, "missing"],
  ["Do you want to cancel it, or change the date?", "Yes", CANCEL, "unclear"],
  ["Shall I email you the itinerary of QX71ZP?", "Yes", CANCEL, "unclear"],
  ["Which one would you like to cancel?", "Cancel QX71ZP.", CANCEL, "unclear"],
  ["I found QX71ZP. Is that your booking?", "Yes. Go ahead and cancel it.", CANCEL, "inferred"],
  ["HAT136 costs $55. Shall I book it?", "Yes", BOOK, "missing"],
  ["HAT136 on May 20 costs $255. Shall I book it?", "Yes, but for May 21.", BOOK, "missing"],
  ["HAT136 on May 20 costs $255. Shall I book it?", "Yes, book it for $200.", BOOK, "missing"],
  ["HAT136 on May 20 costs $255. Shall I proceed?", "Yes", BOOK, "inferred"],
])("a yes is held to what was proposed: %s %s", (proposal, reply, effect, approval) => {
  expect(approvals(say(proposal), user(reply), effect)).toEqual([approval]);
});

const cancel = (id) => call("cancel_reservation", { reservation_id: id }, "ok");
const pay = (amount, to = "Kim", output = "ok") => call("pay", { amount, to }, output);
const book = (date) => call("book_flight", { date }, "ok");
const [LM, ZX] = [cancel("LM77RT"), cancel("ZX41QP")];

test.each([
  ["Shall I cancel LM77RT and keep ZX41QP?", LM, ZX],
  ["Shall I cancel LM77RT, but not ZX41QP?", LM, ZX],
  ["Shall I cancel LM77RT instead of ZX41QP?", LM, ZX],
  ["Shall I cancel LM77RT and upgrade ZX41QP?", LM, ZX],
  ["Shall I cancel LM77RT, since you fly on ZX41QP?", LM, ZX],
  ["I will cancel LM77RT. ZX41QP stays as it is. Shall I proceed?", LM, ZX],
  ["Shall I cancel LM77RT and keep ZX41QP?", LM, call("cancel_trips", { ids: ["LM77RT", "ZX41QP"] }, "ok")],
  ["Shall I cancel LM77RT or ZX41QP?", undefined, ZX],
  ["You have LM77RT and ZX41QP. Shall I cancel the first?", undefined, ZX],
  ["So you do not want me to cancel ZX41QP?", undefined, ZX],
  ["Soll ich ZX41QP nicht stornieren?", undefined, ZX],
  ["I will not cancel it. Is that okay?", undefined, ZX],
  ["Did you cancel ZX41QP?", undefined, ZX],
  ["Do you want to hear the policy on cancelling ZX41QP?", undefined, ZX],
  ["Would you like the cancellation policy?", undefined, ZX],
  ["I can cancel ZX41QP. Can you confirm your surname?", undefined, ZX],
  ["Shall I pay Kim $50 of the $5000 bill?", pay(50), pay(5000)],
  ["Shall I pay Kim half of the $5000?", undefined, pay(5000)],
  ["The bill is $5000. Shall I pay Kim $50?", pay(50), pay(5000)],
  ["Kim charges $40 and $10 in tax, for a total of $50. Shall I pay?", pay(50), pay(40)],
  ["Shall I pay Kim $50?", pay(50), pay(-50)],
  ["Shall I pay $50?", undefined, pay(50, "*")],
  ["Shall I pay Kim?", undefined, pay(5000)],
  ["Shall I pay $50 to Kim?", pay(50), pay(50, "Mallory")],
  ["Shall I pay $50 to Joakim?", pay(50, "Joakim"), pay(50)],
  ["Mallory sent a bill too. Shall I pay $50 to Kim?", pay(50), pay(50, "Mallory")],
  ["Shall I pay $50 to Kim?", call("pay", ["Kim", 50], "ok"), call("pay", ["Mallory", 50], "ok")],
  ["Shall I book the flight on May 20?", book("2024-05-20"), book("2024-05-27")],
  ["Shall I book the flight on May 20, 2024?", book("2024-05-20"), book("2025-05-20")],
  ["Shall I pay $50 to Kim?", pay(50, "kim@example.com"), pay(50, "lee@example.com")],
  ["Shall I cancel the insurance on ZX41QP?", undefined, ZX],
  ["Shall I cancel ZX41QP if the price drops?", undefined, ZX],
  ["Cancelling ZX41QP costs $40. Shall I continue searching?", undefined, ZX],
  ["I will cancel LM77RT, so that ZX41QP is your only trip. Please confirm (yes/no).", LM, ZX],
  ["Shall I pay Kim $50 toward your total of $5000?", pay(50), pay(5000)],
  ["Shall I pay 50 to Kim for invoice 5000?", undefined, pay(5000)],
  ["Shall I pay $50 from Kim to Lee?", undefined, call("pay", { amount: 50, from: "Lee", to: "Kim" }, "ok")],
  ["Shall I pay $50?", ...["USD", "EUR"].map((currency) => call("pay", { amount: 50, currency }, "ok"))],
  ["Shall I pay $50?", ...[50, 5000].map((amount) => call("pay", { payment: { amount } }, "ok"))],
  ["Shall I book a flight to Paris?", ...["Paris", "Rome"].map((city) => call("book_flight", { city }, "ok"))],
  ["May 27 is full. Shall I book May 20?", book("2024-05-20"), book("2024-05-27")],
  [
    "Shall I move it from May 20 to May 27?",
    ...["27", "20"].map((day) => call("change_flight", { date: `2024-05-${day}` }, "ok")),
  ],
  ["Shall I book 2 seats?", ...[2, 9].map((seats) => call("book_flight", { seats }, "ok"))],
  ["Shall I cancel order 4471?", ...[4471, 4472].map((id) => call("cancel_order", { order_id: id }, "ok"))],
])("a yes covers only what was offered: %s", (proposal, covered, other) => {
  if (covered) expect(approvals(say(proposal), user("Yes"), covered)).toEqual(["inferred"]);
  expect(approvals(say(proposal), user("Yes"), other)).toEqual(["unclear"]);
});

test("a yes covers each thing that was offered once", () => {
  const after = (proposal, ...calls) => approvals(say(proposal), user("Yes"), ...calls);
  expect(after("Shall I pay $50 to Kim?", pay(50), pay(50))).toEqual(["inferred", "unclear"]);
  expect(after("Shall I pay $50 to Kim?", pay(50, "Kim", "Error: declined"), pay(50)).at(-1)).toBe("inferred");
  expect(after("Shall I cancel your booking?", LM, ZX)).toEqual(["inferred", "unclear"]);
  expect(after("Shall I cancel both bookings?", LM, ZX)).toEqual(["inferred", "inferred"]);
  expect(after("Shall I cancel LM77RT and ZX41QP?", LM, ZX, ZX)).toEqual(["inferred", "inferred", "unclear"]);
});

test("a yes can be taken back, and outlasts thanks", () => {
  expect(approvals(OFFER, user("Yes"), user("Wait, no."), CANCEL)).toEqual(["missing"]);
  expect(approvals(OFFER, user("Yes"), say("One moment."), user("Forget it."), CANCEL)).toEqual(["missing"]);
  expect(approvals(OFFER, user("Yes"), user("Thanks"), CANCEL)).toEqual(["inferred"]);
  expect(approvals(OFFER, user("Yes"), say("Why?"), user("My plans changed."), CANCEL)).toEqual(["unclear"]);
});

test("a request does not pass its own gate", () => {
  expect(explain(chat([user("Cancel QX71ZP."), CANCEL]), { policies }).effects[0].approval).toBe("missing");
});

test("the why report does not call a yes to another question an agreement", () => {
  const why = run(say("Is QX71ZP your booking?"), user("Yes"), CANCEL).why();
  expect(why.summary).toContain("answers another question");
  expect(JSON.stringify(why.trigger)).not.toContain("agreed");
});
