import { expect, test } from "vitest";
import { eventLine, readable } from "./steps.ts";

const event = (kind, details, more = {}) => ({ kind, name: kind, preview: "", details, ...more });

test("a step with no payload is told by what it declares", () => {
  const lease = { lease: { action: "revoke", scopes: ["deploy", "mail"], by: "ops" } };
  expect(eventLine(event("lease", lease))).toBe("lease revoked, for deploy, mail, by ops");
  expect(eventLine(event("lease", lease, { preview: "its own words" }))).toBe("its own words");
  expect(eventLine(event("wait", { wait: { for: "human" } }))).toBe("waits for a person");
  expect(eventLine(event("checkpoint", { checkpoint: { saved: [] } }))).toBe("");
  expect(eventLine(event("lease", undefined))).toBe("");
});

test.each([
  ['{"limit":5,"query":"ferries to Oslo"}', "ferries to Oslo, limit: 5"],
  ['[{"id":"A-1","total":48.65},{"id":"A-2","tags":[]}]', "id: A-1, total: 48.65; id: A-2, tags: none"],
  ['[{"type":"text","text":"{\\"state\\":\\"open\\"}"}]', "state: open"],
  ['{"account":12345678901234567890}', "account: 12345678901234567890"],
  ['{"to":"kim","body":"Dear {Kim},\\nthe ord…', "to: kim, body: Dear {Kim}, the ord…"],
  ['{"to":"kim","amou…', "to: kim…"],
  ['{"amount":48…', "amount: 48…"],
  ["[INFO] started, 3 workers", "[INFO] started, 3 workers"],
  ["{not JSON, and cut…", "{not JSON, and cut…"],
  ["{}", ""],
])("%s reads as %j", (preview, words) => {
  expect(readable(preview)).toBe(words);
});

test("a row does not repeat the command or the file that its title gives", () => {
  const bash = {
    subject: "npm test",
    preview: '{"command":"npm test","description":"Run the tests"}',
    resultPreview: "3 passed",
  };
  expect(eventLine(event("tool", {}, bash))).toBe("Run the tests → 3 passed");
  expect(eventLine(event("tool", {}, { subject: "src/a.ts", preview: '{"file_path":"/app/src/a.ts"}' }))).toBe("");
  const elsewhere = { subject: "a.ts", preview: '{"content":"see a.ts","file_path":"/app/a.ts"}' };
  expect(eventLine(event("tool", {}, elsewhere))).toBe("see a.ts");
});

test("wherever a preview is cut, it reads without JSON's signs", () => {
  const whole = JSON.stringify({
    order: { id: "A-1", items: [{ sku: "x\\y", n: 2 }, null], paid: true },
    note: "é\n\u0001",
  });
  for (let end = 18; end < whole.length; end++)
    expect(readable(`${whole.slice(0, end)}…`)).toMatch(/^order: id: A[^{}"]*…$/);
});
