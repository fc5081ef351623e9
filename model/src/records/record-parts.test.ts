import { expect, test } from "vitest";
import { markIfClaimed, noticeRecord } from "./erasure-notice.ts";
import { bareLog } from "./record.ts";
import { joinRecord, splitRecord } from "./record-parts.ts";
import { runKeyOf } from "./run-key.ts";
import { STRUCTURE } from "./structure-keys.ts";

const { traceId, spanId, ...bare } = bareLog("a".repeat(32));
const recordWith = (fields) => ({ ...bareLog(traceId), signal: "span", ...fields });
const left = (record) => joinRecord(traceId, spanId, { ...splitRecord(record), content: "" });

/** As 0.1.0 stored it: with a placeholder for each key of the content, and with all that it did not know as structure. */
const stored = {
  structure: JSON.stringify({
    ...bare,
    name: "SELECT 'Kim'",
    attributes: { "user.email": "kim@example.com", "input.value": null, input_tokens: 0 },
    events: [{ time: "1", name: "exception", attributes: {} }],
  }),
  content: JSON.stringify({ attributes: { "input.value": "said" }, events: [{ a: 1 }], statusMessage: "No." }),
};

test("a record opens whole, whatever counted as content when it was stored", () => {
  const { attributes, events, status } = joinRecord(traceId, spanId, stored);
  expect(JSON.stringify(attributes)).toBe('{"user.email":"kim@example.com","input.value":"said","input_tokens":0}');
  expect([events[0].attributes, status.message]).toEqual([{ a: 1 }, "No."]);
});

test("what an older split left as structure can be split again", () => {
  const old = joinRecord(traceId, spanId, { ...stored, content: "" });
  expect(old.attributes).toEqual({ "user.email": "kim@example.com", input_tokens: 0, "headwater.erased": "content" });
  expect(left(old).attributes).toEqual({ input_tokens: 0, "headwater.erased": "content" });
  expect(splitRecord(old).structure).not.toMatch(/kim/i);
});

const PRIVATE = [
  "kim@example.com",
  "Kim owes 4,200. Is that right?",
  "https://example.com/kim",
  "SELECT * FROM people WHERE name = 'Kim'",
  "GET /people/kim",
  "chat with Kim about 3 debts",
  '{"name":"Kim"}',
  { name: "Kim" },
  ["Kim Lee, 41"],
];
/** These are kept as they are, since runs and policies go by them. */
const SETTINGS = /^(?:service\.|deployment\.|headwater\.run\.version)/;
const KEYS = [...Object.keys(STRUCTURE.forms), ...Object.keys(STRUCTURE.standIns), "headwater.intent.contract", "new"];

test.each(PRIVATE.map((value) => [value]))("%j is content wherever it stands, and the record opens whole", (value) => {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const attributes = Object.fromEntries([
    ...KEYS.filter((key) => !SETTINGS.test(key)).map((key) => [key, value]),
    [`metadata.${text}`, 1],
    ["gcp.vertex.agent.llm_response", JSON.stringify({ error_message: text, usage_metadata: { [text]: 1 } })],
    ["__proto__", value],
    ["empty", null],
  ]);
  for (const signal of ["span", "log"]) {
    const record = recordWith({
      signal,
      name: text,
      status: { code: "error", message: text },
      attributes,
      body: value,
      severity: { number: 9, text },
      events: [{ time: "1", name: text, attributes }],
      links: [{ traceId, spanId: "b".repeat(16), attributes }],
      resource: attributes,
      scope: { name: text, version: text },
    });
    const texts = splitRecord(record);
    expect(texts.structure).not.toMatch(/kim/i);
    expect(joinRecord(traceId, spanId, texts)).toEqual(record);
    expect(left(left(record))).toEqual(left(record));
  }
});

const ours = (kind, name, more) => ({ "headwater.kind": kind, "headwater.name": name, ...more });

test.each([
  ["ai.generateText.doGenerate", {}, "ai.generateText.doGenerate"],
  ["chat gpt-4o-2024-08-06", {}, "chat gpt-4o-2024-08-06"],
  ["agent_run [triage]", {}, "agent_run [triage]"],
  ["invoke_agent Triage Agent", { "gen_ai.agent.name": "Triage Agent" }, "invoke_agent Triage Agent"],
  ["Search the web", { "openinference.span.kind": "TOOL" }, "Search the web"],
  ["approval large refund", ours("approval", "large refund"), "approval large refund"],
  ["approval refund 50 to Kim", ours("approval", "refund 50 to Kim"), "approval"],
  ["run cancel my booking", ours("run", "cancel my booking"), "run"],
  ["Cancel my booking", { "headwater.kind": "run" }, "run"],
  ["memory allergies", ours("memory", "allergies"), "memory"],
  ["handoff kim", ours("handoff", "kim"), "handoff"],
  ["cancel my booking", {}, "span"],
  ["ORD-58461", {}, "span"],
  ["GET /orders/7", {}, "GET"],
])("the span name %j leaves what is known of it", (name, attributes, kept) => {
  expect(left(recordWith({ name, attributes })).name).toBe(kept);
});

test("of the keys that can name a run, only the one that does may hold free text", () => {
  const attributes = { "session.id": "kim@example.com" };
  const kept = { "gen_ai.conversation.id": "chat 7 (web)", "langfuse.session.id": "s-1" };
  const record = recordWith({
    attributes: { ...attributes, ...kept, "headwater.run.id": "", "headwater.run.rerun_of": "kim@example.com" },
    events: [{ time: "1", name: "said", attributes }],
    links: [{ traceId, spanId: "b".repeat(16), attributes }],
    resource: attributes,
  });
  expect(splitRecord(record).structure).not.toMatch(/kim/);
  expect(left(record).attributes).toMatchObject(kept);
  expect(runKeyOf(left(record))).toEqual(runKeyOf(record));
  expect(joinRecord(traceId, spanId, splitRecord(record))).toEqual(record);
});

test("an approval keeps its decision and its scopes, and not who gave it", () => {
  const kept = ours("approval", "refund", {
    "headwater.approval.decision": "approved",
    "headwater.approval.scopes": '["pay:*","large refund"]',
  });
  const attributes = { ...kept, "headwater.approval.by": "kim", "headwater.actor": "kim" };
  expect(left(recordWith({ attributes })).attributes).toEqual({ ...kept, "headwater.erased": "content" });
});

test("a sub-agent in a transcript is not named by its task", () => {
  const attributes = { "gen_ai.agent.name": "Find Kim's debts" };
  const scope = { name: "headwater.transcript", version: "" };
  expect(splitRecord(recordWith({ name: "invoke_agent Find Kim's debts", attributes, scope })).structure).not.toMatch(
    "Kim",
  );
});

test.each([
  ["langgraph.errors.GraphInterrupt: Pay Kim?", "GraphInterrupt"],
  ["Pay Kim?\n\nGraphInterrupt: Pay Kim?", "GraphInterrupt"],
  ["Kim has no account", ""],
])("of the error %j only a pause stays", (message, kept) => {
  expect(left(recordWith({ status: { code: "error", message } })).status).toEqual({ code: "error", message: kept });
});

test("the store's own notice of an erasure is structure, and a sender's is not", () => {
  const notice = noticeRecord({ what: "content", by: "kim", reason: "Ticket 12" }, traceId, "1");
  expect(left(notice).attributes).toMatchObject(notice.attributes);
  expect(splitRecord(markIfClaimed(notice)).structure).not.toMatch(/kim|Ticket/);
});
