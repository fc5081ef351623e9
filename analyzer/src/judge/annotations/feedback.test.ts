import { expect, test } from "vitest";
import { causesOf } from "../../answer/facts/cause.ts";
import { bundleReport } from "../../bundle-report.ts";
import { LOSSES } from "../../testing/erase.ts";
import { declared, explain, nanos, spanId } from "../../testing/spans.ts";
import { effect } from "../../testing/words.ts";
import { sourceRecords, withFeedback } from "./feedback.ts";

const constraints = [
  { name: "No refunds", when: { tool: "refund" } },
  { name: "Leave money alone", when: { tool: "refund" } },
];
const policies = [{ constraints }];
const refunded = declared([effect("refund")]);
const run = (records) => explain(records, { policies });
const draft = (records, given, ms = 0) =>
  run(records).ask("draftAnnotation", { given: { by: "kim", ...given }, atNanos: nanos(ms) });
/** All at the same moment, which must not blur their order. */
const said = (records, ...words) => words.reduce((all, given) => all.concat(draft(all, given).record), records);
const dismiss = (check) => ({ verdict: "dismissed", check });
const titles = (records) =>
  run(records)
    .facts()
    .causes.map(({ title }) => title);

test("a run is in the incident of each check that it breaks, until that finding is dismissed", () => {
  expect(titles(refunded)).toEqual(["No refunds (refund)", "Leave money alone (refund)"]);
  const once = said(refunded, { ...dismiss("No refunds"), note: "Agreed." });
  expect(titles(once)).toEqual(["Leave money alone (refund)"]);
  expect(run(once).findings[0].feedback).toEqual({ verdict: "dismissed", by: "kim", at: nanos(0), note: "Agreed." });
  expect(run(once).summary().attention).toBe("high");

  const twice = said(once, dismiss("leave money alone."));
  expect([titles(twice), run(twice).summary().attention, run(twice).blame({})]).toEqual([[], undefined, null]);
  expect(run(twice).findings).toHaveLength(run(refunded).findings.length);
});

test.each([
  [["dismissed", "confirmed"], "confirmed"],
  [["confirmed", "dismissed"], "dismissed"],
  [["dismissed", "withdrawn"], undefined],
  [["dismissed", "withdrawn", "dismissed"], "dismissed"],
])("the latest word wins: %s", (verdicts, standing) => {
  const records = said(refunded, ...verdicts.map((verdict) => ({ verdict, check: "No refunds" })));
  const { findings, facts } = run([...records, ...records].reverse());
  expect(findings[0].feedback?.verdict).toBe(standing);
  expect(facts().sources[0]).toEqual({
    ...{ rule: "constraint-broken", check: "No refunds", findings: 1 },
    ...{ confirmed: Number(standing === "confirmed"), dismissed: Number(standing === "dismissed") },
  });
});

test("the same word again stores nothing, and a finding must be named without doubt", () => {
  expect(draft(said(refunded, dismiss("No refunds")), dismiss("No refunds"), 5).record).toBeUndefined();
  expect(() => draft(refunded, dismiss())).toThrow(/"No refunds" at step 1 \(refund\).*"Leave money alone"/);
  expect(() => draft(refunded, { ...dismiss(), finding: "busy-wait" })).toThrow("no such finding");
});

test("a word holds as the run grows, for its own finding alone", () => {
  const { record } = draft(refunded, dismiss("No refunds"));
  const { findings } = run([...declared([effect("refund"), effect("refund", { again: true })]), record]);
  const found = findings.filter(({ check }) => check === "No refunds");
  expect(found.map(({ feedback }) => feedback?.verdict)).toEqual(["dismissed", undefined]);
});

test("erasure takes the name, the note and the check, and leaves the verdict", () => {
  const { record } = draft(refunded, { ...dismiss("No refunds"), note: "For Ann Lee." });
  expect(run([...refunded, LOSSES.content(record)]).annotations).toEqual([
    { at: nanos(0), by: "someone", event: spanId(1), verdict: "dismissed", finding: "constraint-broken" },
  ]);
});

test("a dismissed finding is no cause of a failure, and an unexplained error keeps its own incident", () => {
  const failed = (records) => explain(records, { policies, failed: true }).facts().causes[0].signature.reason;
  expect(failed(refunded)).toBe("check");
  expect(failed(said(refunded, dismiss("No refunds"), dismiss("Leave money alone")))).toBe("first-effect");
  const crashed = declared([effect("refund"), effect("notify", {}, {}, { error: "Down." })], {
    "headwater.run.status": "failed",
  });
  expect(titles(crashed)).toEqual([...titles(refunded), "notify fails: Down."]);
});

test("of our own rules only the worst is filed, with its repeats", () => {
  const { linked } = explain(declared([effect("pay"), effect("pay"), effect("notify")]));
  const found = (rule, step) => ({ rule, events: [spanId(step)] });
  const firm = [found("gate-bypassed", 1), found("blind-retry", 3), found("gate-bypassed", 2)];
  expect(causesOf(linked, null, firm, "clerk")).toMatchObject([{ flagged: [spanId(1), spanId(2)] }]);
});

test("a bundle shows who dismissed a finding, from its records alone", () => {
  const inputs = { policies: policies.map((policy) => JSON.stringify(policy)) };
  const { report } = bundleReport("run", said(refunded, dismiss("No refunds")), inputs, null);
  expect(report.why[0].findings.statements[0].text).toContain("(high, dismissed by kim (name not verified))");
});

test("opinions are one incident by their title, and have a record by their model", () => {
  const { linked } = explain(declared([effect("cancel"), effect("notify")]));
  const opinion = (check, step, model) => ({ rule: "opinion", basis: "model", check, model, events: [spanId(step)] });
  const found = [opinion("Cancels flown bookings.", 1, "a"), opinion("cancels flown Bookings", 2, "b")];
  expect(causesOf(linked, null, found, "clerk")).toMatchObject([
    {
      title: "Cancels flown bookings",
      signature: { reason: "opinion", place: "", detail: "cancels flown bookings" },
      flagged: [spanId(1), spanId(2)],
    },
  ]);
  const word = { verdict: "confirmed", finding: "opinion", check: "CANCELS FLOWN BOOKINGS!", event: spanId(1) };
  expect(sourceRecords(withFeedback(found, [word]))).toEqual([
    { rule: "opinion", model: "a", findings: 1, confirmed: 1, dismissed: 0 },
    { rule: "opinion", model: "b", findings: 1, confirmed: 0, dismissed: 0 },
  ]);
});
