// The content that Headwater reads, and so is worth hashing, and which parts of messages are only structure.
import type { Json, JsonObject } from "@headwater/model";
import { hasForm, STRUCTURE } from "@headwater/model";
import { ATTR, detailAttribute, GEN_AI } from "@headwater/model/attributes";

/**
 * `data` is the user's through and through. `messages` may hold roles and calls. A `detail` has a schema.
 * A `reference` is a name by which one step finds another, such as a scope.
 */
export type Shape = "data" | "messages" | "detail" | "reference";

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
const REFERENCES = {
  effect: ["scope"],
  lease: ["id", "scopes"],
  approval: ["scopes"],
  checkpoint: ["id", "saved"],
  resume: ["checkpoint"],
  handoff: ["passed"],
  loop: ["lease"],
};
const keysOf = (groups: Record<string, string[]>): string[] =>
  Object.entries(groups).flatMap(([group, fields]) => fields.map((field) => detailAttribute(group, field)));
const words = (text: string): string[] => text.trim().split(/\s+/);

/** Stands for the message of a span's status. */
export const ERROR = "error";

/** The Python SDK's lists.py is written from this too. */
export const CONTENT = {
  keys: {
    reference: keysOf(REFERENCES),
    detail: [
      ...keysOf(PRIVATE_DETAILS),
      ...[ATTR.reads, ATTR.writes, ATTR.artifacts, ATTR.task, ATTR.goal, ATTR.name, ATTR.actor, ATTR.tags],
    ],
    data: [
      ...[ATTR.input, ATTR.output, ATTR.stateBefore, ATTR.stateAfter, GEN_AI.toolArguments, GEN_AI.toolResult],
      ...words(`${ERROR} exception.message gen_ai.tool.args tool_arguments tool_response
        gen_ai.retrieval.query.text gen_ai.retrieval.documents gen_ai.memory.query.text gen_ai.memory.records
        ai.toolCall.args ai.toolCall.input ai.toolCall.result ai.toolCall.output
        gcp.vertex.agent.tool_call_args gcp.vertex.agent.tool_response`),
    ],
    messages: [
      ...[GEN_AI.inputMessages, GEN_AI.outputMessages, GEN_AI.systemInstructions, GEN_AI.toolDefinitions],
      ...words(`gen_ai.prompt gen_ai.completion gen_ai.output gen_ai.event.content content message tool_calls
        input.value output.value llm.prompts traceloop.entity.input traceloop.entity.output
        ai.prompt ai.prompt.messages ai.prompt.tools ai.response.text ai.response.object ai.response.toolCalls
        ai.result.text ai.result.object ai.result.toolCalls gcp.vertex.agent.llm_request gcp.vertex.agent.llm_response
        events final_result langfuse.observation.input langfuse.observation.output langfuse.trace.input
        mlflow.spanInputs mlflow.spanOutputs mlflow.chat.tools role finish_reason`),
    ],
  },
  /** A list that is flattened into keys is known only if each part of the key is, since a key may hold data. */
  flatLists: words(
    "gen_ai.prompt gen_ai.completion llm.input_messages llm.output_messages llm.tools retrieval.documents",
  ),
  flatParts:
    words(`message role name content contents message_content type text user finish_reason id tool_calls tool_call
    tool_call_id function function_call function_call_name function_call_arguments_json arguments tool json_schema
    document score metadata`),
  /** The fields that hold messages and calls. With capture off, no other field is looked into. */
  holders: words(`messages message choices candidates generations contents content parts input output kwargs data
    additional_kwargs tools tool_calls function function_call functionCall function_response functionResponse
    toolUse toolResult`),
  /** Steps of these kinds are matched with others by name. */
  referringKinds: words("tool approval wait world"),
};

const shapes = new Map(
  Object.entries(CONTENT.keys).flatMap(([shape, keys]) => keys.map((key) => [key, shape as Shape] as const)),
);
const FLAT_KEY = new RegExp(
  `^(?:${CONTENT.flatLists.join("|").replaceAll(".", "\\.")})\\.\\d{1,5}(?:\\.(?:\\d{1,5}|${CONTENT.flatParts.join("|")})){0,9}$`,
);

/** Undefined for an attribute that Headwater does not read. `kind` is its step's. */
export function shapeOf(key: string, kind = "other"): Shape | undefined {
  if (key === ATTR.name && CONTENT.referringKinds.includes(kind)) return "reference";
  const shape = shapes.get(key);
  if (shape || !FLAT_KEY.test(key)) return shape;
  return /^retrieval|arguments(?:_json)?$/.test(key) ? "data" : "messages";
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
  if (LABEL_KEY.test(key) && LABEL.test(value)) return true;
  const namesCall = FLAT_CALL_KEY.test(key) || (inCall && CALL_KEY.test(key));
  return namesCall && (hasForm(STRUCTURE.patterns.id, value) || hasForm(STRUCTURE.patterns.name, value));
}

/** Whether a field of a call holds its arguments or its result, as they are. Vercel wraps a result in a part and a type. */
export function isPayload(key: string, value: Json): boolean {
  if (key === "content" && Array.isArray(value) && "toolCallId" in Object(value[0])) return false;
  const { type } = Object(value);
  return PAYLOAD_KEY.test(key) && !(key === "output" && isStructure("type", type, false));
}
