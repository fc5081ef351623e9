// The reply of a tool such as `get_secret` is a secret, though nothing in the reply says so.
import { GEN_AI, type JsonObject } from "@headwater/model";
import type { JsonNode } from "./json-nodes.ts";
import { isGiven, type ValueTest } from "./secret-names.ts";

const SECRET_TOOL =
  /(?:get|read|fetch|retrieve|access|reveal|generate)[\w-]{0,30}(?:secret|password|api_?key)(?:_?value|_?version)?$/i;
const isSecretTool = (name: unknown): boolean =>
  typeof name === "string" && name.length < 100 && SECRET_TOOL.test(name);

/** A sentence, such as "No such secret", is none. */
export const isReply: ValueTest = (value) => value.length >= 8 && !/\s/.test(value) && isGiven(value);

const CALL_IDS = ["tool_call_id", "tool_use_id", "toolCallId", "call_id", "id"];
export const REPLY_FIELD = /^(?:content|response|result|output|text|value)$/;

/** The members that hold such replies, in a list of messages. */
export function repliesIn(nodes: JsonNode[]): Set<JsonNode> {
  const idOf = (message?: JsonNode): string | undefined =>
    CALL_IDS.map((id) => message?.members?.get(id)?.text).find(Boolean);
  const named = nodes.filter(({ key, text }) => (key === "name" || key === "toolName") && isSecretTool(text));
  if (named.length === 0) return new Set();
  const messages = new Set(named.map(({ parent }) => parent));
  const ids = new Set(named.flatMap(({ parent }) => idOf(parent) ?? idOf(parent?.parent) ?? []));
  return new Set(
    nodes.filter(
      ({ key = "", parent }) => REPLY_FIELD.test(key) && (messages.has(parent) || ids.has(idOf(parent) ?? "")),
    ),
  );
}

const TOOL_NAMES = [GEN_AI.toolName, "tool.name", "ai.toolCall.name", "traceloop.entity.name"];
const TOOL_RESULTS = new Set([GEN_AI.toolResult, "output.value", "ai.toolCall.result", "traceloop.entity.output"]);

/** The attributes that hold them, in a tool's own span or in messages that were flattened. */
export function replyKeysIn(attributes: JsonObject): Set<string> | undefined {
  if (TOOL_NAMES.some((key) => isSecretTool(attributes[key]))) return TOOL_RESULTS;
  const ids = new Set<unknown>();
  for (const key in attributes)
    if (key.endsWith(".name") && isSecretTool(attributes[key]))
      ids.add(attributes[key.replace(/(?:function\.)?name$/, "id")]);
  if (ids.size === 0) return undefined;
  const answered = Object.keys(attributes).filter((key) => key.endsWith(".tool_call_id") && ids.has(attributes[key]));
  return new Set(answered.map((key) => key.replace(/tool_call_id$/, "content")));
}
