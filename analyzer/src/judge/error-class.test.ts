import { expect, it } from "vitest";
import { isUnanswered } from "../link/actions/repeats.ts";
import { classOfError } from "./error-class.ts";

it.each([
  ["connect ETIMEDOUT", "timeout", true],
  ["The bank did not respond", "timeout", true],
  ["No answer from the gateway", "timeout", true],
  ["socket hang up", "transient-tool", true],
  ["Connection reset by peer", "transient-tool", true],
  ["Aborted: conflict with another write", "world", true],
  ["Invalid request: no response_format", "specification", false],
  ["ECONNREFUSED", "transient-tool", false],
])("takes %j for a failure of class %s (may have taken effect: %s)", (error, expected, unanswered) => {
  const event = { kind: "tool", status: "error", error, span: { attributes: {} } };
  expect([classOfError(event), isUnanswered(event)]).toEqual([expected, unanswered]);
});
