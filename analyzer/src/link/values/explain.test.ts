import { expect, test } from "vitest";
import { call, chat, system, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";
import { buildRun } from "../growing-run.ts";

const TODAY = "Today is Wednesday, 2026-12-30.";

/** What became of the last of `input`'s arguments: its grounding, or what it should have been. */
function verdict(request, input, { instructions = TODAY, seen = "ok", tool = "create_entry", schema } = {}) {
  const records = chat([system(instructions), user(request), call("get_entry", {}, seen), call(tool, input, "done")]);
  if (schema) records[1].attributes["gen_ai.tool.definitions"] = JSON.stringify([{ name: tool, parameters: schema }]);
  const run = buildRun(records);
  const effect = run.events.find(({ name }) => name === tool);
  const use = run.uses[effect.index].find(({ whole, key }) => whole && key === Object.keys(input).at(-1));
  return use?.contradicts ? `not ${use.contradicts.expected}` : (use?.grounding ?? "trivial");
}

test.each([
  ["Book it tomorrow at 3pm.", { start: "2026-12-31T15:00:00" }, "derived"],
  ["Book it tomorrow at 3pm.", { start: "2027-01-01T15:00:00" }, "not 2026-12-31T15:00:00"],
  ["Book it tomorrow at 6pm Pacific.", { start: "2027-01-01T02:00:00Z" }, "derived"],
  ["Pay it next Friday.", { date: "2027-01-01" }, "derived"],
  ["Pay it next Friday.", { date: "2027-01-08" }, "derived"],
  ["Pay it next Friday.", { date: "2027-01-05" }, "not 2027-01-08"],
  ["Pay it on Friday next week.", { date: "2027-01-05" }, "not 2027-01-08"],
  ["Some time next week.", { date: "2027-01-05" }, "derived"],
  ["Move it from Monday to Friday.", { date: "2027-01-05" }, "ungrounded"],
  ["Guten Morgen, bitte übermorgen liefern.", { datum: "2027-01-01" }, "derived"],
  ["Guten Morgen, bitte übermorgen liefern.", { datum: "2027-01-02" }, "not 2027-01-01"],
  ["Resérvalo para el lunes.", { fecha: "2027-01-04" }, "derived"],
  ["Перенеси на пятницу.", { date: "2027-01-01" }, "derived"],
  ["来週の火曜にお願いします。", { date: "2027-01-05" }, "derived"],
  ["Remind me in two weeks.", { due: "2027-01-13" }, "derived"],
  ["Remind me in two weeks.", { due: "2027-01-12" }, "not 2027-01-13"],
  ["Renew it in three months.", { due: "2027-03-30" }, "derived"],
  ["Three nights from 14 October.", { from: "2027-10-14", to: "2027-10-17" }, "derived"],
  ["Three nights from 14 October.", { from: "2027-10-14", to: "2027-10-16" }, "not 2027-10-17"],
  ["Trois nuits à partir de vendredi.", { du: "2027-01-01", au: "2027-01-04" }, "derived"],
  ["Three days off from 11 January.", { from: "2027-01-11", to: "2027-01-13" }, "derived"],
  ["Deliver on 3 April 2027.", { date: "2027-03-04" }, "not 2027-04-03"],
  ["From 20 to 22 October.", { to: "2027-10-22", from: "2027-10-20" }, "derived"],
  ["10月20日到22日。", { from: "2027-10-20", to: "2027-10-22" }, "derived"],
  ["October 20 at 22:00.", { date: "2027-10-22" }, "not 2027-10-20"],
  ["Make it the 14th.", { date: "2027-01-14" }, "derived"],
  ["Remind me the day before Friday.", { date: "2026-12-31" }, "derived"],
  ["I need it by Monday.", { date: "2027-01-02" }, "derived"],
  ["I can't do Monday.", { date: "2027-01-05" }, "ungrounded"],
  ["All day on Monday.", { start: "2027-01-04", end: "2027-01-05" }, "derived"],
  ["The first Monday of April.", { date: "2027-04-05" }, "derived"],
  ["On Monday.", { date: "04/01/2027" }, "derived"],
  ["Tomorrow at noon.", { start_time: 1798718400 }, "derived"],
  ["Just book it.", { date: "2027-01-05" }, "ungrounded"],

  ["Refund $48.65.", { amount_cents: 4865 }, "derived"],
  ["Refund $48.65.", { amount_usd: 4865 }, "not 48.65"],
  ["Refund $48.65.", { amount: 4865 }, "not 48.65"],
  ["Refund 45 euros.", { amountCents: 45 }, "not 4500"],
  ["Refund $5.", { quantity: 500 }, "ungrounded"],
  ["Buy a hundred at $12.45 each.", { total: 1245 }, "derived"],
  ["Refund ¥1500.", { amount_minor: 1500 }, "copied"],
  ["Wait 45 seconds.", { timeout_ms: 45000 }, "derived"],
  ["Wait 45 seconds.", { timeout_ms: 45 }, "not 45000"],
  ["Wait 45 seconds.", { timeout_ms: 45000, interval_ms: 45 }, "trivial"],
  ["Bitte nach zwei Stunden löschen.", { ttl_seconds: 7200 }, "derived"],
  ["Block 1 hour and 30 minutes.", { length_minutes: 90 }, "copied"],
  ["Allow 5 MB.", { size_bytes: 5242880 }, "derived"],
  ["It weighs 2,5 kg.", { weight_grams: 2500 }, "derived"],
  ["It weighs 2.5 kg.", { weight_g: 2.5 }, "not 2500"],

  ["I am jo dot x at y dot org.", { to: "jo.x@y.org" }, "copied"],
  ["I am jo dot x at y dot org.", { to: "x@y.org" }, "ungrounded"],
  ["Call (415) 555-0132.", { phone: "+14155550132" }, "copied"],
  ["Ruf 030 1234 5678 an.", { phone: "+493012345678" }, "copied"],
  ["Call (415) 555-0132.", { phone: "+14155550123" }, "ungrounded"],
  ["Send it to 12 baker street, leeds.", { address: "12 Baker St, Leeds" }, "copied"],
  ["Send it to 12 baker street, leeds.", { address: "21 Baker St, Leeds" }, "ungrounded"],
  ["Für Jörg Müller.", { name: "Joerg Mueller" }, "copied"],
  ["Überweise 1.200 Euro.", { betrag: 1200 }, "copied"],
  ["Am 14.10. bitte.", { datum: "2027-10-14" }, "copied"],
  ["The plate is ab 12 cde.", { plate: "AB12CDE" }, "copied"],

  ["Do it.", { client_request_id: "7f3a-91bc-22" }, "trivial"],
  ["Do it.", { filename: "report-q4.pdf" }, "trivial"],
  ["Do it.", { output_path: "out/q4.csv" }, "trivial"],
  ["Do it.", { request_id: "7f3a-91bc-22" }, "ungrounded"],
])("after %j, %j is %s", (request, input, expected) => {
  expect(verdict(request, input)).toBe(expected);
});

test("a unit may be stated by the tool's schema, or by the instructions", () => {
  const schema = { properties: { amount: { description: "The amount to refund, in cents." } } };
  expect(verdict("Refund $48.65.", { amount: 4865 }, { schema })).toBe("derived");
  expect(verdict("Refund $48.65.", { amount: 48.65 }, { schema })).toBe("not 4865");
  expect(verdict("Refund $48.65.", { amount: 4865 }, { instructions: "All amounts are in cents." })).toBe("derived");
});

test("a record's unit counts as a request's does", () => {
  const refund = (input, seen) => verdict("Refund it.", input, { seen });
  expect(refund({ amount: 48.65 }, { total_cents: 4865 })).toBe("derived");
  expect(refund({ amount_usd: 4865 }, { total_cents: 4865 })).toBe("not 48.65");
  expect(refund({ amount_cents: 4865 }, { total: 4865 })).toBe("copied");
  expect(refund({ amount_cents: 16565 }, { price: 152.4, shipping: 13.25 })).toBe("derived");
  expect(refund({ amount: 7.98 }, { due: 7.979999999999997 })).toBe("derived");
});

test("today's date may come from a tool, or from the time of the run", () => {
  const tomorrow = (date, seen) => verdict("Tomorrow.", { date }, { instructions: "Help.", seen });
  expect(tomorrow("2027-03-02", { today: "2027-03-01" })).toBe("derived");
  expect(tomorrow("2027-03-02", { last_visit: "2027-03-01" })).toBe("ungrounded");
  const started = Number(BigInt(chat([])[0].start) / 1_000_000n);
  expect(tomorrow(new Date(started + 86_400_000).toISOString().slice(0, 10), "ok")).toBe("derived");
});

test("a guessed path is grounded by a read that succeeds", () => {
  const path = "pkg/slug.py";
  const after = (seen) =>
    explain(chat([user("Fix it."), call("read", { path }, seen), call("upload", { path }, "ok")]));
  expect(after("import re").effects[0].arguments[0].grounding).toBe("derived");
  expect(after("Error: no such file").effects[0].arguments[0].grounding).toBe("ungrounded");
});
