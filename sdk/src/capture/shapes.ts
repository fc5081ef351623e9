// Which attributes hold content, and which parts of that content are only structure.
import type { Json, JsonObject } from "@headwater/model";
import { isContentKey } from "@headwater/model";
import { ATTR, detailAttribute, GEN_AI } from "@headwater/model/attributes";

/** `data` is the user's through and through. `messages` may hold roles and calls. A `detail` has a schema. */
export type Shape = "data" | "messages" | "detail";

const PRIVATE_DETAILS = {
  loop: ["owner", "exit"],
  effect: ["target", "subjects", "idempotencyKey"],
  validation: ["checked"],
  memory: ["key", "source", "scope"],
  intent: ["contract", "reason", "approvedBy"],
  plan: ["steps", "reason", "approvedBy"],
  lease: ["by"],
  approval: ["by"],
  world: ["source"],
  resume: ["reobserved", "revalidated"],
  handoff: ["to"],
  progress: ["checklist"],
};
const DETAIL_KEYS = new Set([
  ...Object.entries(PRIVATE_DETAILS).flatMap(([group, fields]) => fields.map((field) => detailAttribute(group, field))),
  ...[ATTR.reads, ATTR.writes, ATTR.artifacts, ATTR.task, ATTR.goal],
]);

/** Stands for the message of a span's status. */
export const ERROR = "error";
const DATA_KEYS = new Set([
  ...[ATTR.input, ATTR.output, ATTR.stateBefore, ATTR.stateAfter, GEN_AI.toolArguments, GEN_AI.toolResult],
  ...[ERROR, "error.message", "exception.message", "exception.stacktrace", "metadata"],
  ...["url.full", "url.path", "url.query", "http.url", "http.target", "db.statement", "db.query.text"],
]);

/** Undefined for an attribute that holds no content. */
export function shapeOf(key: string): Shape | undefined {
  if (DETAIL_KEYS.has(key)) return "detail";
  if (DATA_KEYS.has(key)) return "data";
  if (!isContentKey(key)) return undefined;
  return /^ai\.toolCall\.|arg(?:ument)?s(?:_json)?$/.test(key) ? "data" : "messages";
}

const ROLE = "system|developer|user|human|assistant|model|ai|tool|function";
const CALL =
  "(?:server_|mcp_|custom_)?tool[-_](?:call|use|result|error|response)(?:_response)?|function(?:_call(?:_output)?)?";
const PART = "text|json|error-text|error-json|reasoning|thinking|blob|message|response";
const FINISH = "stop|length|content_filter|tool_calls?|end_turn|max_tokens";
const LABEL_KEY = /(?:^|\.)(?:role|type|object|finish_reason|event\.name)$/;
const LABEL = new RegExp(`^(?:${ROLE}|${CALL}|${PART}|${FINISH}|gen_ai\\.(?:choice|(?:${ROLE})\\.message))$`);
const FLAT_CALL_KEY =
  /\.(?:tool_call_id|(?:tool_call|tool_call\.function|tool_calls\.\d+)\.(?:id|name)|function_call[._]name)$/;
const CALL_TYPE = new RegExp(`^(?:${CALL}|tool)$`);
const CALL_HOLDER = /^(?:tool_calls|function|function_?(?:call|response)|toolUse|toolResult)$/i;
const CALL_KEY = /^(?:id|name|call_id|tool_?(?:call|use)_?id|toolName|tool\.name)$/i;
const PAYLOAD_KEY = /^(?:arguments|args|tool\.args|input|response|result|output|content)$/;

/** Whether an object among messages is a tool call, its result or its definition. `under` is the key that holds it. */
export function isCall(fields: JsonObject, under: string): boolean {
  const says = (label: Json): boolean => typeof label === "string" && CALL_TYPE.test(label);
  return (
    CALL_HOLDER.test(under) ||
    says(fields.type) ||
    says(fields.role) ||
    "toolCallId" in fields ||
    "tool_call_id" in fields
  );
}

/** Whether a field among messages, or a flattened attribute, only says who spoke or which call is meant. */
export function isStructure(key: string, value: Json, inCall: boolean): boolean {
  // LangChain names a message's class by its import path.
  if (key === "id" && Array.isArray(value)) return /^langchain\w*,(?:schema,)?messages,\w+$/.test(value.join());
  if (key === "lc") return value === 1;
  if (typeof value !== "string") return false;
  return (LABEL_KEY.test(key) && LABEL.test(value)) || FLAT_CALL_KEY.test(key) || (inCall && CALL_KEY.test(key));
}

/** Whether a field of a call holds its arguments or its result, as they are. Vercel wraps a result in a part and a type. */
export function isPayload(key: string, value: Json): boolean {
  if (key === "content" && Array.isArray(value) && "toolCallId" in Object(value[0])) return false;
  const { type } = Object(value);
  return PAYLOAD_KEY.test(key) && !(key === "output" && isStructure("type", type, false));
}

/** The fields of a contract or a checklist that are compared with names and numbers which stay in the clear. */
export const CLEAR_DETAILS = new Set("authority name tool argument above below totalAbove done weight".split(" "));
