// What the log events of Claude Code and Codex have in common.
import type { JsonObject } from "@headwater/model";
import type { Reading } from "./dialect.ts";
import { amount, text, words } from "./fields.ts";

export function readUserPrompt(attributes: JsonObject): Reading {
  return { kind: "input", name: "user", role: "person", input: words(attributes.prompt) };
}

/** `success` is a boolean on spans, and text in logs. */
export function readOutcome(attributes: JsonObject): Reading {
  const failed = attributes.success === false || attributes.success === "false";
  return {
    status: failed ? "error" : undefined,
    error: failed ? words(attributes.error ?? attributes.error_type) : undefined,
    durationMs: amount(attributes.duration_ms),
  };
}

export function isRefusal({ decision }: JsonObject): boolean {
  return /^(?:reject|denied|abort)/i.test(text(decision) ?? "");
}

/** A call that the settings allow needed nobody's approval, so that decision is plumbing. */
export function readDecision(attributes: JsonObject, callId: string | undefined): Reading {
  const by = text(attributes.source);
  if (!isRefusal(attributes) && !/^user/i.test(by ?? "")) return { kind: "other" };
  const decision = isRefusal(attributes) ? "rejected" : "approved";
  return { kind: "approval", name: text(attributes.tool_name), callId, details: { approval: { decision, by } } };
}
