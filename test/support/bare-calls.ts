// What an instrumented `openai` client sends when no span is around it: a trace for each call.
import { randomBytes } from "node:crypto";
import { otlpSpan } from "./spans.ts";

export const user = (content) => ({ role: "user", content });
export const says = (content) => ({ role: "assistant", content });

/** A reply that asks for a tool, and the result. */
export function uses(name, args, result, id = `call_${randomBytes(12).toString("hex")}`) {
  const call = { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return [
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: id, content: JSON.stringify(result) },
  ];
}

export function bareCall(messages, reply, at, attributes = {}) {
  const exchange = {
    "input.value": JSON.stringify({ messages: [{ role: "system", content: "You work for a shop." }, ...messages] }),
    ...(reply && { "output.value": JSON.stringify({ choices: [{ message: reply }] }) }),
  };
  return otlpSpan({ at, attributes: { "openinference.span.kind": "LLM", ...exchange, ...attributes } });
}

/** A call for each reply. `sent` gives what is sent of the history. */
export function bareCalls(messages, { at = 0, sent = (history) => history, attributes = {} } = {}) {
  return messages.flatMap((message, place) =>
    message.role === "assistant" ? bareCall(sent(messages.slice(0, place)), message, at + 2 * place, attributes) : [],
  );
}

/** Five replies in two turns, and one refund. */
export const refundChat = (order, { request = `Please refund order ${order}.`, ids = [] } = {}) => [
  user(request),
  ...uses("get_order", {}, { order, total: 48.65 }, ids[0]),
  says("It came to 48.65. Shall I refund that?"),
  user("Yes."),
  ...uses("refund", { order, amount: 48.65 }, { status: "ok" }, ids[1]),
  says("I have refunded it."),
  user("Thanks."),
  says("You are welcome."),
];
