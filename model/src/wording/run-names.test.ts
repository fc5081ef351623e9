import { expect, test } from "vitest";
import { runHandle } from "./run-names.ts";

const traceIds = ["0a8472da2f6b956a5ed278f669d5ea30"];

test.each([".", "..", "../up", "/root", "report.json", "a\0b", "a\nb", " pad ", "cut\ud83d", "x".repeat(201)])(
  "links and hints fall back to a trace id: %#",
  (id) => expect(runHandle({ id, traceIds })).toBe(traceIds[0]),
);

test.each(["ticket-4812", "team/a/../b?x=1#y", "100% %2F", "café 退款", "...", "--help"])("%s names its run", (id) =>
  expect(runHandle({ id, traceIds })).toBe(id),
);
