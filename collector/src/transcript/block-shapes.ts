// The content blocks of Bedrock, Gemini, Vercel, LangChain and OpenAI Responses, respelled as Anthropic's.
import { isObject, type Json, type JsonObject } from "@headwater/model";
import { textOf } from "./chat-content.ts";
import { fieldsOf, usedKeys } from "./loose-fields.ts";

type Respell = (fields: JsonObject) => Json[];

const placeholder =
  (medium: string): Respell =>
  () => [`[${medium}]`];
const media: Respell = ({ mimeType, mime_type }) => [
  `[${/^(image|audio|video)\//.exec(textOf(mimeType ?? mime_type))?.[1] ?? "file"}]`,
];

/** Bedrock and Gemini give a block no type. Its one key tells its kind, here in lower case without underscores. */
const BY_KEY = new Map<string, Respell>(
  Object.entries({
    tooluse: ({ toolUseId, name, input }) => [call(toolUseId, name, input)],
    toolresult: ({ toolUseId, content, status }) => [result(toolUseId, null, bedrockText(content), status === "error")],
    reasoningcontent: ({ reasoningText }) => [thinking(fieldsOf(reasoningText).text ?? "[redacted]")],
    cachepoint: () => [],
    image: placeholder("image"),
    video: placeholder("video"),
    document: ({ source }) => [textOf(fieldsOf(source).text) || "[document]"],
    functioncall: ({ id, name, args }) => [call(id, name, args)],
    functionresponse: ({ id, name, response }) => [result(id, name, response, false)],
    inlinedata: media,
    filedata: media,
  } satisfies Record<string, Respell>),
);
const BESIDE_KEY = /^thought(?:_?signature)?$/i;

const BY_TYPE = new Map<Json, Respell>(
  Object.entries({
    "tool-call": ({ toolCallId, toolName, input, args }) => [call(toolCallId, toolName, input ?? args)],
    "tool-result": vercelResult,
    tool_call: (block) => [call(block.id, block.name, block.args ?? block.arguments)],
  } satisfies Record<string, Respell>),
);

/** The items of Responses. Its tools are listed, because any log may have a type such as `api_call`. */
export const CALL_ITEM =
  /^(?:function|custom_tool|computer|(?:local_)?shell|apply_patch|(?:web|file)_search|code_interpreter|image_generation|mcp)_call$/;
export const OUTPUT_ITEM = /_call_(?:output|result)$/;

/** A block that is not one of theirs comes back as it is. */
export function usualBlocks(block: Json): Json[] {
  if (!isObject(block)) return [block];
  if (typeof block.type !== "string") return untypedBlocks(block);
  const respell = BY_TYPE.get(block.type);
  if (respell) return respell(block);
  if (CALL_ITEM.test(block.type)) return callItem(block.type, block);
  if (!OUTPUT_ITEM.test(block.type)) return [block];
  return [result(block.call_id ?? block.callId ?? block.id, block.name, block.output, false)];
}

function untypedBlocks(block: JsonObject): Json[] {
  const keys = usedKeys(block).filter((key) => !BESIDE_KEY.test(key));
  if (keys.length !== 1) return [block];
  const value = block[keys[0]];
  if (keys[0] === "text" && typeof value === "string") return [block.thought === true ? thinking(value) : value];
  const respell = BY_KEY.get(keys[0].replaceAll("_", "").toLowerCase());
  return respell && isObject(value) ? respell(value) : [block];
}

function bedrockText(content: Json | undefined): string {
  if (!Array.isArray(content)) return textOf(content);
  return content
    .flatMap((block) => (isObject(block) && "json" in block ? [block.json] : usualBlocks(block)))
    .map(textOf)
    .join("\n");
}

/** Since version 5, an output is wrapped with its kind. */
function vercelResult({ toolCallId, toolName, output, result: older, isError }: JsonObject): Json[] {
  const { type, value } = fieldsOf(output);
  const isWrapped = /^(?:(?:error-)?(?:text|json)|content)$/.test(textOf(type)) && value !== undefined;
  const failed = isError === true || type === "error-text" || type === "error-json" || type === "execution-denied";
  return [result(toolCallId, toolName, isWrapped ? value : (output ?? older), failed)];
}

function callItem(type: string, item: JsonObject): Json[] {
  const callId = item.call_id ?? item.callId;
  const id = callId ?? item.id;
  const given = item.arguments ?? item.input ?? item.action ?? item.operation ?? item.queries ?? item.code;
  const called = call(id, type === "function_call" ? item.name : (item.name ?? type.replace(/_call$/, "")), given);
  // The provider runs its own tools, and puts what it shows of their results in the call.
  const output = item.error ?? item.output ?? item.outputs ?? item.results;
  const failed = item.status === "failed" || item.error != null;
  const isOver = failed || item.status === "completed" || output != null;
  return callId == null && type !== "function_call" && isOver ? [called, result(id, null, output, failed)] : [called];
}

function call(id: Json, name: Json, input: Json): Json {
  return { type: "tool_use", id, name, input };
}

function result(id: Json, name: Json, content: Json, failed: boolean): Json {
  return { type: "tool_result", tool_use_id: id, name, content, is_error: failed };
}

function thinking(text: Json): Json {
  return { type: "thinking", thinking: text };
}
