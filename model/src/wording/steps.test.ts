import { expect, test } from "vitest";
import { eventLine, sourceText } from "./events.ts";

const event = (kind, details, more = {}) => ({ kind, name: kind, preview: "", details, ...more });

test("a step with no payload is told by what it declares", () => {
  const lease = { lease: { action: "revoke", scopes: ["deploy", "mail"], by: "ops" } };
  expect(eventLine(event("lease", lease))).toBe("lease revoked, for deploy, mail, by ops");
  expect(eventLine(event("lease", lease, { preview: "its own words" }))).toBe("its own words");
  expect(eventLine(event("wait", { wait: { for: "human" } }))).toBe("waits for a person");
  expect(eventLine(event("checkpoint", { checkpoint: { saved: [] } }))).toBe("");
  expect(eventLine(event("lease", undefined))).toBe("");
});

test("a source that is named after its kind is named once", () => {
  expect(sourceText(event("intent"))).toBe("the intent");
  expect(sourceText(event("memory", {}, { name: "notes" }))).toBe("memory notes");
});
