import { joinRecord, noticeRecord, splitRecord } from "@headwater/model";
import { expect, test } from "vitest";
import { declared, explain, nanos, TRACE, tool } from "../../testing/spans.ts";

const said = (role, content) => JSON.stringify([{ role, parts: [{ type: "text", content }] }]);
const chat = { "gen_ai.operation.name": "chat", "gen_ai.input.messages": said("user", "Pay the bill.") };
const records = declared([
  tool("get_bill", {}, { account: "ACCT-88231" }),
  [chat],
  tool("send_payment", { account: "ACCT-88231" }, "ok"),
]);
const without = (texts, record) => joinRecord(record.traceId, record.spanId, { ...splitRecord(record), ...texts });
const CONTENT = { content: "" };
const EVERYTHING = { content: "", structure: "" };

test.each([CONTENT, EVERYTHING])("a value whose source was erased is not called ungrounded: %o", (texts) => {
  expect(explain(records).origins).toEqual({ "/account": "copied 1" });
  expect(explain(records.toSpliced(1, 1)).origins).toEqual({ "/account": "ungrounded 3" });

  const run = explain(records.with(1, without(texts, records[1])));
  expect(run.origins).toEqual({ "/account": expect.stringMatching(/^unknown/) });
  expect(run.gapKinds).toContain("content-erased");
  expect(run.gapKinds).not.toContain("content-not-captured");
});

test.each([CONTENT, EVERYTHING])("a run that was erased says when, by whom and why: %o", (texts) => {
  const notice = noticeRecord({ what: "content", by: "kim", reason: "Ticket 12" }, TRACE, nanos(0));
  const run = explain([...records.map((record) => without(texts, record)), notice]);
  expect(run.gaps[0].message).toBe(
    "The content of this run was erased at 2023-11-14T22:13:20.000Z by kim. Reason: Ticket 12",
  );
  expect(run.events).toHaveLength(texts === CONTENT ? records.length : 0);
  expect(run.run.status).toBe(texts === CONTENT ? "completed" : "unknown");
  expect(run.findings).toEqual([]);
  expect(JSON.stringify([run.report(), run.summary(), run.facts()])).not.toContain("88231");
});

test("erasure makes no finding out of a lost edge, and leaves no cause looking clear", () => {
  const irreversible = { "headwater.effect.reversibility": "irreversible" };
  const failing = declared([
    tool("get_bill", {}, { account: "ACCT-88231" }),
    tool("send_payment", { account: "ACCT-88231" }, "", { error: "Service unavailable." }, irreversible),
  ]);
  const before = explain(failing);
  const after = explain(failing.with(1, without(CONTENT, failing[1])));
  expect([before.findings, after.findings]).toEqual([[], []]);
  expect([before.attribution.verdict, after.attribution.verdict]).toEqual(["likely-cause", "no-clear-cause"]);
});

test.each([CONTENT, EVERYTHING])("a second payment is not called the first once the first is erased: %o", (texts) => {
  const payments = declared([1, 2].map(() => tool("send_payment", { account: "ACCT-88231" }, "ok")));
  expect(explain(payments).why().idempotency.execution).toBe("duplicate");
  expect(explain(payments.with(1, without(texts, payments[1]))).why().idempotency.execution).toBeNull();
});

const decided = (decision) => [
  { "headwater.kind": "approval", "headwater.approval.decision": decision },
  { name: "send_payment" },
];

test.each([[["rejected"]], [["rejected", "approved"]], [["approved", "rejected"]]])(
  "of the decisions %o the last is erased, and the approval is unknown",
  (decisions) => {
    const all = declared([...decisions.map(decided), tool("send_payment", { account: "ACCT-88231" }, "ok")]);
    const before = explain(all).facts().steps.at(-1);
    expect(before.effect.approval).toBe(decisions.at(-1) === "approved" ? "not-compared" : "rejected");

    const run = explain(all.with(-2, without(EVERYTHING, all.at(-2))));
    const after = run.facts().steps.at(-1);
    expect(after).toMatchObject({ event: before.event, step: before.step - 1, effect: { approval: "unknown" } });
    expect(run.gaps.map(({ message }) => message).join()).toContain("Cite event ids.");
    expect(run.why().summary).toContain("rests on what erasure has left");
    expect(run.why().authorization.statements[0].text).toContain("cannot be told for sure");
  },
);

test("a command that was an effect by its arguments is known to be missing once they are erased", () => {
  const all = declared([tool("bash", { command: "rm -r build" }, "")]);
  expect(explain(all).facts().steps[0].effect).toBeDefined();
  expect(explain(all.map((record) => without(CONTENT, record))).facts().erased).toBe("effects");
});
