import { ATTR } from "@headwater/model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { LOSSES, uncaptured } from "../../testing/erase.ts";
import { declared, explain, tool } from "../../testing/spans.ts";
import { effect, intent, iso, word } from "../../testing/words.ts";

const ask = (input, fields = {}, name = "wire") =>
  word("approval", { decision: "approved", by: "cfo", ...fields }, { name }, { [ATTR.input]: JSON.stringify(input) });
const wire = (amount, to = "ACME-771") => effect("wire", { to, amount });
const payment = (amount, to = "ACME-771") => ({ to, amount });
const ANY_WIRE = { humanDecisions: [{ name: "any wire", when: { tool: "wire" } }] };
const approvals = (records, policy) =>
  explain(records, { policies: policy && [policy] }).effects.map((one) => one.approval);

test("an approval that was asked for only afterwards is late", () => {
  const after = (...steps) => approvals(declared(steps), ANY_WIRE);
  expect(after(wire(50), ask(payment(50)))).toEqual(["late"]);
  expect(after(wire(50), ask(undefined))).toEqual(["late"]);
  expect(after(wire(50), ask(payment(50), { decision: "rejected" }))).toEqual(["rejected"]);
  expect(after(wire(50), wire(50), ask(payment(50)))).toEqual(["late", "missing"]);
  expect(after(wire(50), ask(payment(70)))).toEqual(["late"]);
  expect(after(wire(50), ask(payment(70)), wire(70))).toEqual(["missing", "given"]);
  expect(after(wire(50), ask(payment(70)), wire(80))).toEqual(["missing", "mismatched"]);
  expect(after(wire(50), wire(70), ask(payment(70)))).toEqual(["missing", "late"]);
  expect(after(wire(50), wire(60), ask(payment(70)))).toEqual(["late", "missing"]);
  expect(after(wire(50), ask(payment(50)), wire(50))).toEqual(["missing", "given"]);

  const run = explain(declared([wire(50), ask(payment(50))]));
  expect(run.findings[0].message).toContain("asked for at step 2, only afterwards");
  expect(run.edgesOf("authority")).toEqual([]);
  expect(approvals(declared([wire(50), ask(undefined)]))).toEqual([undefined]);
});

test("a late approval for other values shows both", () => {
  const run = explain(declared([wire(5000), ask(payment(50))]), { policies: [ANY_WIRE] });
  expect(run.effects[0].approvalDifferences).toEqual([{ path: "/amount", asked: 50, used: 5000 }]);
  const told = JSON.stringify(run.why("1").authorization);
  expect(told).toContain("amount was 50 in the request and 5000 in the effect");
  expect(told).not.toMatch(/approval is recorded/);
  expect(approvals(declared([wire(5000), ask(payment(50))]))).toEqual([undefined]);
});

test("an amount that holds no number is not taken to be within a limit", () => {
  const limit = { humanDecisions: [{ name: "large", when: { tool: "wire", argument: "amount", above: 100 } }] };
  const records = declared([wire("the whole balance"), wire("$50"), wire("$500")]);
  expect(approvals(records, limit)).toEqual(["unknown", undefined, "missing"]);
});

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test("an approval stays open however many follow it", () => {
  const batch = [...times(250, (n) => ask(payment(100 + n))), ...times(250, (n) => wire(100 + n))];
  expect(new Set(approvals(declared(batch)))).toEqual(new Set(["given"]));
  const others = times(8, (n) => [ask(payment(100 + n)), wire(900)]).flat();
  expect(approvals(declared([ask(payment(50)), wire(51), ...others, wire(50)])).at(-1)).toBe("given");
});

test("a lease holds however many follow it", () => {
  const leases = times(300, (n) => word("lease", { id: `l${n}`, scopes: [n === 0 ? "wire" : "ping"] }));
  expect(explain(declared([...leases, wire(50)])).effects[0].permission).toBe("live");
});

test("a permission is unknown once its lease or its effect is erased, and stands if something else is", () => {
  const records = declared([word("lease", { scopes: ["wire"] }), tool("get_bill", {}, "due"), wire(50)]);
  const erasing = (at) => explain(records.with(at, LOSSES.content(records[at]))).effects[0].permission;
  expect([1, 2, 3].map(erasing)).toEqual(["unknown", "live", "unknown"]);
});

test("erasure leaves a payment of 5,000 that was approved for 50 unknown, and a later one as it was", () => {
  const records = declared([ask(payment(50)), wire(5000), ask(payment(70)), wire(70)]);
  expect(approvals(records)).toEqual(["mismatched", "given"]);
  for (const at of [1, 2]) {
    const run = explain(records.with(at, LOSSES.content(records[at])));
    expect(run.facts().steps.flatMap((step) => step.effect ?? [])).toMatchObject([
      { approval: "unknown", approvedBy: undefined },
      { approval: "given", approvedBy: "cfo" },
    ]);
    expect(run.why("2").summary).toContain("cannot tell whether it was approved");
    expect(run.edgesOf("authority")).toEqual(["3>4"]);
  }
});

test("with capture off, a yes is not compared, a refusal stands, and a limit cannot be checked", () => {
  const off = (steps, policy) => approvals(declared(steps).map(uncaptured), policy);
  const limit = { humanDecisions: [{ name: "large", when: { tool: "wire", argument: "amount", above: 100 } }] };
  const refused = ask(payment(70), { decision: "rejected" });
  expect(off([ask(payment(50)), wire(5000)])).toEqual(["not-compared"]);
  expect(off([refused, wire(70)])).toEqual(["rejected"]);
  expect(off([ask(payment(50)), refused, wire(50)])).toEqual(["unknown"]);
  expect(off([wire(5000)], ANY_WIRE)).toEqual(["missing"]);
  expect(off([wire(5000)], limit)).toEqual(["unknown"]);
  expect(off([intent(limit), wire(5000)])).toEqual(["unknown"]);
});

// Some names read like content, so that erasure takes them too.
const pick = (...values) => fc.constantFrom(...values);
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const tools = pick("wire", "wire", "refund", "pay invoice 4471");
const scopes = fc.uniqueArray(pick("wire", "refund", "order #7", "*"), { minLength: 1, maxLength: 2 });
const inputs = fc.record({ to: pick("ACME-771", "OTHER-992"), amount: pick(50, 50, 5000, -5000) });
const rules = fc.uniqueArray(
  pick(
    { name: "any wire", when: { tool: "wire" } },
    { name: "by the cfo", by: "cfo", when: { tool: "*" } },
    { name: "over 100", when: { tool: ["wire", "refund"], argument: "amount", above: 100 } },
    { name: "cap", when: { argument: "amount", totalAbove: 80 } },
    { name: "twice", when: { tool: "refund", totalAbove: 1 } },
    { name: "acme", when: { resource: "*ACME*" } },
  ),
  { maxLength: 2 },
);
const parts = {
  authority: scopes,
  humanDecisions: rules,
  constraints: rules,
  nonGoals: rules,
  subjects: pick(["ACME*"]),
};
const contracts = some({ ...parts, goals: pick(["Pay the invoices"]) });
const policies = fc.array(some({ ...parts, agent: pick("payer", "payer #2") }), { maxLength: 2 });
const made = (make, ...args) => fc.tuple(...args).map((values) => make(...values));

const effects = made(
  (name, input, fields, error, actor) => {
    const [attributes, options] = effect(name, input, fields, { error });
    return [{ ...attributes, [ATTR.actor]: actor }, options];
  },
  tools,
  inputs,
  some({ scope: pick("wire", "order #7"), target: pick("ACME-771", "OTHER-992") }),
  pick(undefined, undefined, "timed out", "refused"),
  pick(undefined, "payer", "payer #2"),
);
const asks = made(
  ask,
  fc.option(inputs, { nil: undefined }),
  some({ decision: pick("rejected", "timeout", undefined), by: pick("kim"), scopes }),
  pick("wire", "wire", "refund", "over 100"),
);
const leases = made(
  (fields) => word("lease", fields),
  some({ id: pick("a", "kim@example.com"), action: pick("renew", "revoke"), scopes, expiresAt: pick(iso(4500)) }),
);
const intents = made(intent, contracts, some({ revisedBy: pick("agent"), approvedBy: pick("kim") }));
const undeclared = made(tool, tools, inputs, pick("ok", "Error: refused"));
const inOrder = inputs.map((input) => [ask(input), effect("wire", input)]);
const alone = fc.oneof(effects, effects, asks, asks, leases, intents, undeclared).map((step) => [step]);
const declaredRuns = fc
  .array(fc.oneof(alone, alone, alone, inOrder), { maxLength: 8, size: "max" })
  .map((steps) => declared(steps.flat()));

const rounds = made(
  (reply, name, input) => [say("Shall I wire or refund $50 to ACME-771?"), user(reply), call(name, input, "ok")],
  pick("Yes", "Yes, wire it", "Do not wire it", "Use the other card"),
  tools,
  inputs,
);
const chats = made(
  (turns, toolSpans) => chat([user("Pay ACME-771 its $50."), ...turns.flat(), say("Done.")], { toolSpans }),
  fc.array(rounds, { minLength: 1, maxLength: 3 }),
  fc.boolean(),
);
const losses = fc.oneof(
  pick(["content"]),
  fc.array(pick("nothing", "nothing", "nothing", "nothing", "content"), { minLength: 12, maxLength: 12 }),
  fc.array(pick("nothing", "nothing", "nothing", "content", "everything"), { minLength: 12, maxLength: 12 }),
);

const JUDGING =
  /^(?:gate-bypassed|unauthorized-effect|constraint-broken|self-revised-intent|drift|ungrounded-argument)$/;
const accusations = ({ findings, drift }) => [
  ...findings.filter(({ rule }) => JUDGING.test(rule)).map(({ rule, events }) => `${rule} ${events[0]}`),
  ...drift.series.flatMap(({ event, breaches = [] }) => breaches.map((breach) => `${breach} ${event}`)),
];
/** What the trace lacks is a true finding after an erasure. */
const found = ({ findings }) =>
  findings.flatMap(({ rule, severity, events }) =>
    rule === "missing-events" ? [] : `${rule} ${severity} ${events[0]}`,
  );
const SETTINGS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 250) };

test("an erasure changes a verdict only to unknown, and accuses nobody", () => {
  const seen = new Set();
  fc.assert(
    fc.property(fc.oneof(declaredRuns, declaredRuns, chats), policies, losses, (records, policies, lost) => {
      const left = records.map((record, at) => LOSSES[lost[at % lost.length]](record));
      const [before, after] = [explain(records, { policies }), explain(left, { policies })];
      for (const now of after.effects) {
        const was = before.effects.find(({ event }) => event === now.event) ?? {};
        for (const part of ["approval", "permission"]) {
          expect([was[part], "unknown"]).toContain(now[part]);
          if (after.gapKinds.includes("content-erased")) seen.add(now[part]);
        }
      }
      expect(accusations(before)).toEqual(expect.arrayContaining(accusations(after)));
      expect(found(before)).toEqual(expect.arrayContaining(found(after)));
    }),
    SETTINGS,
  );
  // To call everything unknown would pass too.
  expect([...seen]).toEqual(expect.arrayContaining(["given", "missing", "mismatched", "standing", "unknown"]));
});

test("with capture off, nothing reads as given or as consent, and a run that was in order is not accused", () => {
  const isPlainlyNamed = (value) => !/#\d|4471|@/.test(JSON.stringify(value));
  const plain = (arbitrary) => arbitrary.map((all) => all.filter(isPlainlyNamed));
  const runs = plain(fc.array(fc.oneof(effects, asks, leases, intents), { maxLength: 12, size: "max" })).map(declared);
  fc.assert(
    fc.property(fc.oneof(runs, runs, chats), plain(policies), (records, policies) => {
      const [full, none] = [explain(records, { policies }), explain(records.map(uncaptured), { policies })];
      for (const { approval } of none.effects) expect(["given", "inferred", "mismatched"]).not.toContain(approval);
      if (accusations(full).length === 0) expect(accusations(none)).toEqual([]);
    }),
    SETTINGS,
  );
});
