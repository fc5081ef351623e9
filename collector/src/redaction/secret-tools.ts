// The reply of a tool such as `get_secret`, or of a command such as `op read`, is a secret, though nothing in the reply says so.
import { GEN_AI, type JsonObject } from "@headwater/model";
import type { JsonNode } from "./json-nodes.ts";
import { isGiven, type ValueTest } from "./secret-names.ts";

const SECRET_TOOL =
  /(?:get|read|fetch|retrieve|access|reveal|generate)[\w-]{0,30}(?:secret|password|api_?key)(?:_?value|_?version)?$/i;
const isSecretTool = (name: unknown): boolean =>
  typeof name === "string" && name.length < 100 && SECRET_TOOL.test(name);

/** Commands that can print a secret and nothing else, and the files that hold one. */
export const PRINTS_SECRET = [
  "get-secret-value|get-login-password|--with-decryption|secrets versions access|print-access-token",
  String.raw`keyvault secret show|vault (?:kv get|read) |op read |gh auth token|kubectl get secret|/run/secrets/\w`,
  String.raw`(?:printenv |echo \\{0,7}"?\$\{?)\w{0,60}(?:PASSWORD|SECRET|TOKEN|_KEY)\b(?![}\\" ]{0,9}[|>])`,
].join("|");
const SECRET_COMMAND = new RegExp(String.raw`(?<!\w)(?:${PRINTS_SECRET})`);
const printsSecret = (input: unknown): boolean =>
  SECRET_COMMAND.test(typeof input === "string" ? input : (JSON.stringify(input) ?? ""));

/** A sentence, such as "No such secret", is none. */
export const isReply: ValueTest = (value) => value.length >= 8 && !/\s/.test(value) && isGiven(value);

const CALL_IDS = ["tool_call_id", "tool_use_id", "toolCallId", "call_id", "id"];
export const REPLY_FIELD = /^(?:content|response|result|output|stdout|text|value)$/;

const ARGUMENTS = /^(?:arguments|args|input)$/;

/** The arguments of a call, if this is they, one of them, or an item of one. */
const argumentsAround = (node: JsonNode): JsonNode | undefined =>
  [node, node.parent, node.parent?.parent].find((outer) => ARGUMENTS.test(outer?.key ?? ""));

/** The members that hold such replies, in a list of messages. */
export function repliesIn(nodes: JsonNode[]): Set<JsonNode> {
  const idOf = (message?: JsonNode): string | undefined =>
    CALL_IDS.map((id) => message?.members?.get(id)?.text).find(Boolean);
  const named = nodes.flatMap((node) => {
    if ((node.key === "name" || node.key === "toolName") && isSecretTool(node.text)) return node;
    const call = node.kind === "string" && argumentsAround(node);
    return call && printsSecret(node.text) ? call : [];
  });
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
const TOOL_ARGUMENTS = [GEN_AI.toolArguments, "input.value", "ai.toolCall.args", "traceloop.entity.input"];
const TOOL_RESULTS = new Set([GEN_AI.toolResult, "output.value", "ai.toolCall.result", "traceloop.entity.output"]);

/** The attributes that hold them, in a tool's own span or in messages that were flattened. */
export function replyKeysIn(attributes: JsonObject): Set<string> | undefined {
  if (TOOL_NAMES.some((key) => isSecretTool(attributes[key]))) return TOOL_RESULTS;
  if (TOOL_NAMES.some((key) => key in attributes) && TOOL_ARGUMENTS.some((key) => printsSecret(attributes[key])))
    return TOOL_RESULTS;
  const ids = new Set<unknown>();
  for (const key in attributes)
    if (
      key.endsWith(".name")
        ? isSecretTool(attributes[key])
        : key.endsWith(".arguments") && printsSecret(attributes[key])
    )
      ids.add(attributes[key.replace(/(?:function\.)?(?:name|arguments)$/, "id")]);
  if (ids.size === 0) return undefined;
  const answered = Object.keys(attributes).filter((key) => key.endsWith(".tool_call_id") && ids.has(attributes[key]));
  return new Set(answered.map((key) => key.replace(/tool_call_id$/, "content")));
}
