import type { EventKind, JsonObject } from "@headwater/model";
import type { Dialect } from "./dialect.ts";
import { readExchange } from "./exchange.ts";
import { flattened, hasKeyUnder, list, object, text } from "./fields.ts";
import { readMessages, readReply } from "./messages.ts";

const KINDS = new Map<unknown, EventKind>([
  ["agent", "agent"],
  ["tool", "tool"],
]);

export const openLlmetry: Dialect = ({ attributes }, known) => {
  const requestType = attributes["llm.request.type"];
  const stated = attributes["traceloop.span.kind"];
  const kind = known.kind ?? KINDS.get(stated) ?? (requestType ? "model" : undefined);
  if (requestType === "embedding") return { kind, embeds: true };
  // Others flatten their messages the same way, and state neither key.
  if (kind === "model" || attributes["gen_ai.prompt.0.role"]) {
    if (!hasKeyUnder(attributes, "gen_ai.completion.") && !hasKeyUnder(attributes, "gen_ai.prompt.")) return { kind };
    // Anthropic's reasoning comes first, as a completion of its own.
    const completion = flattened(attributes, "gen_ai.completion").find(({ role }) => role !== "thinking");
    const hasPrompt = Object.keys(attributes).some((key) => /^gen_ai\.prompt\.\d/.test(key));
    const reply = completion && readReply({ ...toMessage(completion), role: "assistant" });
    return {
      kind,
      prompt: hasPrompt ? () => readMessages(flattened(attributes, "gen_ai.prompt").map(toMessage)) : undefined,
      reply: reply?.text || reply?.calls.length ? reply : undefined,
      finishReason: text(completion?.finish_reason),
    };
  }
  if (!stated) return undefined;
  const name = kind && text(attributes["traceloop.entity.name"]);
  const [input, output] = [attributes["traceloop.entity.input"], attributes["traceloop.entity.output"]];
  return {
    kind,
    name,
    actor: kind === "agent" ? name : undefined,
    ...readExchange(kind, input, output),
  };
};

function toMessage(flat: JsonObject): JsonObject {
  const calls = flattened(flat, "tool_calls");
  const older = flat["function_call.name"];
  const parts = list(flat.content);
  const holdsParts = flat.role !== "tool" && parts.length > 0 && parts.every((part) => object(part).type);
  return {
    role: flat.role ?? "user",
    content: holdsParts ? parts : (flat.content ?? flat.user ?? null),
    tool_call_id: flat.tool_call_id ?? null,
    tool_calls: older ? [{ name: older, arguments: flat["function_call.arguments"] }] : calls,
  };
}
