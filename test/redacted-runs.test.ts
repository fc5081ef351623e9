// What the analyzer makes of redacted records.
import { analyze } from "@headwater/analyzer";
import { groupRuns, WITHHELD } from "@headwater/model";
import { expect, test } from "vitest";
import { fixture, recordsOf } from "../collector/src/testing/files.ts";
import { noise, redactorWith, SECRETS, TOKEN } from "../collector/src/testing/secrets.ts";
import { otlpRequest, otlpSpan } from "./support/spans.ts";

const redactor = redactorWith({ enable: ["email"], patterns: ["EMP-\\d{6}"] });
const analysisOf = (records) => analyze(...([...groupRuns(records)][0] as [string, never]));
const groundings = ({ effects }) =>
  effects.flatMap((effect) => effect.arguments.map((one) => [one.path, one.grounding, one.origin]));
const edges = (report) => report.edges.map(({ from, to, kind, relation }) => [from, to, kind, relation]);

const call = (name, input, output) => [
  {
    role: "assistant",
    tool_calls: [{ id: name, type: "function", function: { name, arguments: JSON.stringify(input) } }],
  },
  { role: "tool", tool_call_id: name, content: JSON.stringify(output) },
];

test("tokens are traced as the values that they stand for", () => {
  const password = noise(14);
  const arrived = recordsOf([
    { role: "user", content: "Send the report for EMP-204817 to its owner." },
    ...call("get_owner", { employee: "EMP-204817" }, { note: "Write to\nkim@example.com." }),
    ...call("read_settings", {}, { file: `MAILER=${SECRETS.sendGrid}\nDB=postgres://app:${password}@db/shop` }),
    ...call("send_report", { to: "kim@example.com", cc: "lee@example.com", key: SECRETS.sendGrid, password }, "sent"),
  ]);
  const [before, after] = [arrived, arrived.map(redactor.record)].map((records) => analysisOf(records).report());
  expect(after.effects[0].arguments.map(({ value }) => `${value}`.replace(TOKEN, "§"))).toEqual(["§", "§", "§", "§"]);
  expect(groundings(after).map(([, grounding]) => grounding)).toEqual(["copied", "ungrounded", "copied", "copied"]);
  expect(groundings(after)).toEqual(groundings(before));
  expect(edges(after)).toEqual(edges(before));
});

test("a card number links to its source, however each was spaced, and another is still found to have none", () => {
  const arrived = recordsOf([
    { role: "user", content: `Pay with ${"4242 ".repeat(4)}please.` },
    ...call("charge_card", { card: "4242".repeat(4), fallback: "378282246310005" }, "ok"),
  ]);
  const report = analysisOf(arrived.map(redactor.record)).report();
  expect(JSON.stringify(report)).not.toMatch(/4242 ?4242/);
  expect(groundings(report).map(([, grounding]) => grounding)).toEqual(["copied", "ungrounded"]);
});

test("a password whose source was not recognised as one is not called invented", () => {
  const password = noise(14);
  const arrived = recordsOf([
    { role: "user", content: `Use ${password}.` },
    ...call("update_account", { password }, "ok"),
  ]);
  expect(analysisOf(arrived.map(redactor.record)).report().effects[0].arguments[0].grounding).toBe("unknown");
});

test("a history whose earlier copy of a password is replaced only in later calls is read as one conversation", () => {
  const password = noise(14);
  const arrived = recordsOf([
    { role: "user", content: `Use ${password} for account AC-204817.` },
    ...call("update_account", { account: "AC-204817", password }, "ok"),
    ...call("send_report", { account: "AC-204817" }, "sent"),
    { role: "assistant", content: "Done." },
  ]);
  const [before, after] = [arrived, arrived.map(redactor.record)].map((records) => analysisOf(records).report());
  expect(after.findings.map(({ rule }) => rule)).toEqual(before.findings.map(({ rule }) => rule));
  expect(after.events).toHaveLength(before.events.length);
});

test.each(["anthropic-invoice.json", "responses-refund.json", "gemini-refund.json", "bedrock-refund.json"])(
  "withholding the reasoning of %s changes no answer",
  (name) => {
    const arrived = recordsOf(fixture(name));
    const kept = arrived.map(redactorWith().record);
    expect(JSON.stringify(kept)).toContain(WITHHELD);
    expect(analysisOf(kept).report()).toEqual(analysisOf(arrived).report());
  },
);

test("a reply that follows withheld reasoning is read", () => {
  const attributes = {
    "llm.request.type": "chat",
    "gen_ai.completion.0.role": "thinking",
    "gen_ai.completion.0.content": "Hmm.",
    "gen_ai.completion.1.role": "assistant",
    "gen_ai.completion.1.content": "It ships today.",
  };
  const report = JSON.stringify(
    analysisOf(recordsOf(otlpRequest([otlpSpan({ attributes })])).map(redactor.record)).report(),
  );
  expect(report).toContain("It ships today.");
  expect(report).not.toContain(WITHHELD);
});
