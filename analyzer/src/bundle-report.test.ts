import { expect, test } from "vitest";
import { bundleReport } from "./bundle-report.ts";
import { call, chat, say, user } from "./testing/chat.ts";
import { explain } from "./testing/spans.ts";

test("a bundle's report holds no list price, since its verifier may have another table of them", () => {
  const records = chat([user("Refund ORD-55213"), call("refund_order", { order: "ORD-55213" }, "done"), say("Done.")]);
  for (const { attributes } of records) attributes["gen_ai.request.model"] = "gpt-4o";
  expect(JSON.stringify(explain(records).report())).toMatch(/"costUsd":0\.\d/);
  const { report } = bundleReport("refund", records, { maxEvents: 99, silenceMs: 1e6, policies: [] }, null);
  expect(JSON.stringify(report)).toContain('"inputTokens":100');
  expect(JSON.stringify(report)).not.toMatch(/"costUsd":\d|missing-usage/);
});
