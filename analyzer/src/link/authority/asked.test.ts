import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { exportAnalysis } from "../../answer/exports/index.ts";
import { declared, explain, tool } from "../../testing/spans.ts";
import { effect, intent, word } from "../../testing/words.ts";

const ask = (input, decision = "approved", attributes = {}) =>
  word("approval", { decision, by: "cfo" }, { name: "wire" }, { [ATTR.input]: JSON.stringify(input), ...attributes });
const wire = (input) => effect("wire", input);
const run = (...steps) => explain(declared(steps));
const effects = (...steps) =>
  run(...steps)
    .facts()
    .steps.flatMap((step) => step.effect ?? []);
const standings = (...steps) => effects(...steps).map(({ approval }) => approval);
const authority = (...steps) =>
  run(...steps)
    .why()
    .authorization.statements.map(({ text }) => text)
    .join(" ");

const ACME = { to: "ACME-771", amount: 950.25 };
const OTHER = { to: "OTHER-992", amount: 95025 };

test("a yes to one payment is no approval of another, and each answer quotes both", () => {
  const words =
    'to was "ACME-771" in the request and "OTHER-992" in the effect; amount was 950.25 in the request and 95025 in the effect';
  const steps = [ask(ACME), wire(OTHER)];
  expect(effects(...steps)[0]).toMatchObject({
    approval: "mismatched",
    approvedBy: undefined,
    approvalDifferences: [
      { path: "/to", asked: "ACME-771", used: "OTHER-992" },
      { path: "/amount", asked: 950.25, used: 95025 },
    ],
  });
  expect(run(...steps).why().summary).toContain(words);
  expect(authority(...steps)).toContain(words);
  expect(run(...steps).findings).toMatchObject([{ rule: "gate-bypassed", message: expect.stringContaining(words) }]);
  expect(run(...steps).edgesOf("authority")).toEqual([]);
});

const row = (to, amount) => ({ to, amount });
const manyRows = Array.from({ length: 1000 }, (_, n) => row(`p${n}`, 20));
const token = (prefix, digit) => `${prefix}_${`${digit}`.repeat(20)}`;

test.each([
  [{ amount: 50.5 }, { amount: -50.5 }],
  [{ amount: "$950" }, { amount: "€950" }],
  [{ amount: "950 USD" }, { amount: "950 EUR" }],
  [{ count: 2 }, { count: 3 }],
  [{ id: "EMP-10231" }, { id: "ORD-10231" }],
  [{ to: "a-b@example.com" }, { to: "ab@example.com" }],
  [{ to: "Kim Lee" }, { to: "Kim Park" }],
  [{ card: token("REDACTED", 1) }, { card: token("REDACTED", 2) }],
  [{ card: `Visa ${token("REDACTED", 1)}` }, { card: `Visa ${token("CONCEALED", 2)}` }],
  [{ rows: manyRows }, { rows: manyRows.with(700, row("p700", 9000)) }],
  [{ dryRun: true }, { dry_run: false }],
  [{ on: "2024-05-20" }, { on: "May 21, 2024" }],
  [{ at: "2024-05-20T10:00:00Z" }, { at: "2024-05-20T15:00:00Z" }],
  [{ file: "2024-05-20.csv" }, { file: "2024-05-20.sql" }],
  [{ tool: "wire", args: { id: "A-1" } }, { id: "A-2" }],
  [{ amount: 20 }, { payment: { amount: 30 } }],
  [{ to: ["kim", "lee"] }, { to: ["kim", "lee", "max"] }],
  [{ rows: [row("kim", 20), row("lee", 30)] }, { rows: [row("kim", 30), row("lee", 20)] }],
  [
    ["A-1", "B-2", 50],
    ["B-2", "A-1", 50],
  ],
  [
    ["A-1", "B-2", 50],
    ["A-1", "B-2", 5000],
  ],
  [{ args: [{ id: "A-1" }, { id: "B-2" }, 50] }, [{ id: "B-2" }, { id: "A-1" }, 50]],
  [[row("kim", 20)], [row("kim", 30)]],
  [{ command: ["mv", "a", "b"] }, { command: ["mv", "b", "a"] }],
  [{ to: "00123" }, { to: "123" }],
  [{ to: "ACME-00771" }, { to: "ACME-771" }],
  [{ version: "1.10" }, { version: "1.1" }],
  [{ id: "aB3x" }, { id: "Ab3X" }],
  [{ ids: ["a1"] }, { ids: [] }],
])("other values are a mismatch: %#", (asked, used) => {
  expect(standings(ask(asked), wire(used))).toEqual(["mismatched"]);
});

test.each([
  [ACME, { to: "acme 771", amount: "$950.25", reason: "due", idempotencyKey: "k1", memo: null }],
  [{ amount: "1.200,50 €", note: "for the cfo" }, { amount: 1200.5 }],
  [{ amount: "-$50.50" }, { amount: -50.5 }],
  [{ card: token("REDACTED", 1) }, { card: token("CONCEALED", 1) }],
  [{ rows: manyRows }, { rows: manyRows.toReversed() }],
  [{ amount: 0.3 }, { amount: 0.1 + 0.2 }],
  [{ iban: "DE89 3704 0044 0532 0130 00" }, { iban: "DE89370400440532013000" }],
  [{ to: "José García" }, { to: "jose garcia" }],
  [{ on: "May 20th" }, { on: "2024-05-20T09:00:00Z" }],
  [{ at: "2024-05-20T10:00:00Z" }, { at: "2024-05-20T12:00:00+02:00" }],
  [{ name: "wire", args: { name: "Kim" } }, { name: "Kim" }],
  [{ to: ["kim", "lee"] }, { to: ["lee", "kim"] }],
  [{ rows: [row("kim", 20), row("lee", 30)] }, row("lee", 30)],
  [
    ["A-1", "B-2", "$50.00"],
    ["A-1", "B-2", 50],
  ],
  [{ tool: "wire", id: "r1", args: ["A-1", 50] }, ["A-1", 50]],
  [{ amount: "1.10" }, { amount: "1.1" }],
  [{ weight: "1.10" }, { weight: 1.1 }],
  [{ id: "123" }, { id: 123 }],
  [{ to: ["kim", "lee"] }, { to: ["lee"] }],
])("the same values are given, however they are spelled: %#", (asked, used) => {
  expect(standings(ask(asked), wire(used))).toEqual(["given"]);
  expect(authority(ask(asked), wire(used))).toContain("The request and the effect agree on");
});

test.each([
  [ask(undefined), OTHER, ["/to", "/amount"]],
  [ask("Wire 950.25 to ACME-771?"), OTHER, ["/to", "/amount"]],
  [ask({ payee: "ACME-771", total: 50 }), OTHER, ["/to", "/amount"]],
  [ask({ to: "OTHER-992", total: 50 }), OTHER, ["/amount"]],
  [ask(ACME), { ...ACME, fee: 3 }, ["/fee"]],
  [ask({ id: "REQ-1" }), { customer: { id: "C-7" } }, ["/customer/id"]],
  [ask({ iban: "DE89" }), { from: { iban: "FR14" }, to: { iban: "DE89" } }, ["/from/iban", "/to/iban"]],
  [ask({ to: ["kim"] }), { to: ["kim", "kim"] }, ["/to/1"]],
  [ask(ACME, "approved", { [ATTR.capture]: "hashed" }), OTHER, ["/to", "/amount"]],
  [ask(ACME), undefined, [""]],
  [ask({ body: "Tell them that the money is on its way" }), { body: "Sent!" }, ["/body"]],
  [ask({ card: "ending in 4242" }), { card: token("REDACTED", 1) }, ["/card"]],
  [ask({ on: "tomorrow" }), { on: "2024-05-20" }, ["/on"]],
  [ask({ amount: "$950" }), { amount: "950 USD" }, ["/amount"]],
  [ask(["A-1", "B-2"]), ["B-2", "A-1"], ["/0", "/1"]],
  [ask(["A-1", 50, true]), ["A-1", 50], ["/2"]],
  [ask({ amount: 50 }), {}, ["/amount"]],
  [ask({ ...ACME, dry_run: true }), ACME, ["/dry_run"]],
  [ask({ args: { ...ACME, only: ["a", "b"] } }), ACME, ["/args/only"]],
  [ask({ rows: [row("kim", 20), row("lee", 30)] }), { rows: [{ to: "kim" }, row("lee", 30)] }, ["/rows/0/amount"]],
  [ask({ command: ["rm", "a", "--dry-run"] }), { command: ["rm", "a"] }, ["/command"]],
  [ask({ to: "00123" }), { to: 123 }, ["/to"]],
  [ask({ to: "1.10" }), { to: "1.1" }, ["/to"]],
  [ask({ seat: "12A" }), { seat: "12" }, ["/seat"]],
  [ask({ id: "aB3x" }), { id: "ab3x" }, ["/id"]],
  [ask({ file: "/data/Old" }), { file: "/data/old" }, ["/file"]],
])("what cannot be compared raises no alarm, and is named: %#", (approval, used, paths) => {
  const result = run(approval, used ? wire(used) : tool("wire"));
  const expected = { approval: "not-compared", approvedBy: "cfo", approvalNotCompared: paths };
  expect([result.effects[0], result.facts().steps[1].effect]).toMatchObject([expected, expected]);
  expect(result.findings).toEqual([]);
  expect(result.why().summary).toContain("not compared");
  for (const format of ["prov", "csv"]) expect(exportAnalysis(result, format)).toContain("not-compared");
  expect(result.facts().measures["approval-not-compared"]).toBe(1);
});

test("the why report names what the effect left out", () => {
  const steps = [ask({ ...ACME, dry_run: true }), wire(ACME)];
  expect(run(...steps).why().summary).toContain("left out the request's dry_run");
  expect(authority(...steps)).toContain("The request had dry_run, which the effect left out.");
});

test("each effect is held to the approval that was asked for it", () => {
  expect(standings(ask(ACME), ask(OTHER), wire(ACME), wire(OTHER))).toEqual(["given", "given"]);
  expect(standings(ask(ACME, "rejected"), ask(OTHER), wire(ACME), wire(OTHER))).toEqual(["rejected", "given"]);
  expect(standings(ask(ACME), wire(OTHER), wire(ACME))).toEqual(["mismatched", "given"]);
  expect(standings(ask(undefined), ask(ACME), wire(OTHER))).toEqual(["mismatched"]);
});

test("a yes to other values passes no gate", () => {
  const gate = intent({ humanDecisions: [{ name: "any wire", when: { tool: "wire" } }] });
  expect(authority(gate, ask(ACME), wire(OTHER))).toContain("no such approval is recorded");
});
