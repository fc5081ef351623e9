// The blocks of a message, as GenAI, OpenAI, Anthropic, Gemini, Bedrock, LangChain and Vercel spell them.
import { isObject, type Json, type JsonObject } from "../plumbing/json.ts";
import { fieldsOf, label, usedKeys } from "../plumbing/loose-fields.ts";
import { contentText, reasoningText, writtenPart } from "./content.ts";

/** The content of `media` is a placeholder, such as `[image]`. */
export type MessagePart =
  { type: "text" | "reasoning" | "media"; content: string } | CallPart | ResultPart | { type: "unknown"; block: Json };

export interface CallPart {
  type: "call";
  id?: string;
  name?: string;
  /** As given: a structure, or its JSON text. */
  arguments?: Json;
}

export interface ResultPart {
  type: "result";
  id?: string;
  name?: string;
  output?: Json;
  /** The message says so, apart from what the tool returned. */
  failed: boolean;
}

/** The items of Responses. Its tools are listed, because any log may have a type such as `api_call`. */
export const CALL_ITEM =
  /^(?:function|custom_tool|computer|(?:local_)?shell|apply_patch|(?:web|file)_search|code_interpreter|image_generation|mcp)_call$/;
export const OUTPUT_ITEM = /_call_(?:output|result)$/;
/** Also `server_tool_use`, `web_search_tool_result` and the like. */
const CALL = /(?:^|_)tool_use$|^(?:server_|mcp_)?tool[-_]call$/;
const RESULT = /(?:^|_)tool_(?:result|error|call_response)$/;

/** A block is one part, except for a call that holds its own result, and a mark that holds nothing. */
export function blockParts(block: Json): MessagePart[] {
  if (typeof block === "string") return [{ type: "text", content: block }];
  if (!isObject(block)) return [{ type: "unknown", block }];
  const parts = (typeof block.type === "string" ? typedParts(block.type, block) : undefined) ?? keyedParts(block);
  return parts ?? [{ type: "unknown", block }];
}

/** Whether it is a block that may stand in a list of messages, with no message around it. */
export function isBlock(value: JsonObject): boolean {
  const type = blockParts(value)[0]?.type;
  return type === "call" || type === "result" || (type !== "unknown" && value.type !== undefined);
}

/** Blocks as one text. Any that is not written out is kept as JSON. */
export function blocksText(blocks: Json | undefined): string {
  if (!Array.isArray(blocks)) return contentText(blocks);
  return blocks.flatMap(blockText).join("\n");
}

function blockText(block: Json): string[] {
  return blockParts(block).map((part) => ("content" in part ? part.content : contentText(block)));
}

function typedParts(type: string, block: JsonObject): MessagePart[] | undefined {
  const written = writtenPart(block);
  if (written) return [written];
  switch (type) {
    case "text":
      return typeof block.content === "string" ? [{ type: "text", content: block.content }] : undefined;
    case "blob":
      return media(block);
    case "thinking":
      return reasoning(block.thinking);
    case "redacted_thinking":
      return reasoning("[redacted]");
    case "reasoning": {
      const said = [block.text, block.reasoning, block.summary, block.content].find((text) => typeof text === "string");
      return reasoning(said ?? reasoningText(block));
    }
    case "tool-result":
    case "tool-error":
      return [vercelResult(block)];
  }
  if (CALL.test(type)) return [callPart(block)];
  if (CALL_ITEM.test(type)) return callItem(type, block);
  if (OUTPUT_ITEM.test(type)) return [resultPart(block, block.output)];
  if (!RESULT.test(type)) return undefined;
  const { content, response, result, output, server_tool_call_response: served } = block;
  return [resultPart(block, content ?? response ?? result ?? output ?? served)];
}

/** Bedrock and Gemini give a block no type. A key tells its kind. */
function keyedParts(block: JsonObject): MessagePart[] | undefined {
  const call = block.functionCall ?? block.function_call ?? block.toolUse ?? block.tool_use;
  if (isObject(call)) return [callPart(call)];
  const response = block.functionResponse ?? block.function_response;
  if (isObject(response)) return [resultPart(response, response.response)];
  const result = block.toolResult ?? block.tool_result;
  if (isObject(result)) return [resultPart(result, bedrockText(result.content))];
  if (typeof block.type === "string") return undefined;
  if (block.toolName ?? block["tool.name"]) return [callPart(block)];

  const [key, ...others] = usedKeys(block).filter((name) => !BESIDE_KEY.test(name));
  if (key === undefined || others.length > 0) return undefined;
  const value = block[key];
  if (key === "text" && typeof value === "string")
    return [{ type: block.thought === true ? "reasoning" : "text", content: value }];
  return isObject(value) ? BY_ONLY_KEY.get(key.replaceAll("_", "").toLowerCase())?.(value) : undefined;
}

const BESIDE_KEY = /^thought(?:_?signature)?$/i;

/** In lower case, without underscores. */
const BY_ONLY_KEY = new Map<string, (fields: JsonObject) => MessagePart[]>([
  ["reasoningcontent", (fields) => reasoning(fieldsOf(fields.reasoningText).text ?? "[redacted]")],
  ["cachepoint", () => []],
  ["image", () => placeholder("image")],
  ["video", () => placeholder("video")],
  ["document", bedrockDocument],
  ["inlinedata", media],
  ["filedata", media],
]);

function bedrockDocument({ source }: JsonObject): MessagePart[] {
  const content = contentText(fieldsOf(source).text);
  return content ? [{ type: "text", content }] : placeholder("document");
}

function bedrockText(content: Json | undefined): string {
  if (!Array.isArray(content)) return contentText(content);
  return content
    .flatMap((block) => (isObject(block) && "json" in block ? contentText(block.json) : blockText(block)))
    .join("\n");
}

/** Since version 5, an output is wrapped with its kind. */
function vercelResult(block: JsonObject): ResultPart {
  const { type, value } = fieldsOf(block.output);
  const isWrapped = /^(?:(?:error-)?(?:text|json)|content)$/.test(contentText(type)) && value !== undefined;
  const result = resultPart(block, isWrapped ? value : (block.output ?? block.result ?? block.error));
  result.failed ||= type === "error-text" || type === "error-json" || type === "execution-denied";
  return result;
}

function callItem(type: string, item: JsonObject): MessagePart[] {
  const call = callPart(item);
  call.arguments ??= item.action ?? item.operation ?? item.queries ?? item.code;
  if (type === "function_call") return [call];
  call.name ??= type.replace(/_call$/, "");
  // The provider runs its own tools, and puts what it shows of their results in the call.
  const output = item.error ?? item.output ?? item.outputs ?? item.results;
  const failed = item.status === "failed" || item.error != null;
  const isOver = failed || item.status === "completed" || output != null;
  return (item.call_id ?? item.callId) == null && isOver
    ? [call, { type: "result", id: call.id, output, failed }]
    : [call];
}

/** A call, whether it is a block or stands in a list of calls. */
export function callPart(call: JsonObject): CallPart {
  const held = call.function ?? call.custom;
  const fields = isObject(held) ? held : call;
  return {
    type: "call",
    id: callIdOf(call) ?? label(call.id),
    name: label(fields.name ?? call.name ?? call.toolName ?? call["tool.name"]),
    arguments: fields.arguments ?? fields.input ?? fields.args ?? call["tool.args"] ?? call.server_tool_call,
  };
}

function resultPart(block: JsonObject, output: Json | undefined): ResultPart {
  return {
    type: "result",
    id: callIdOf(block) ?? label(block.id),
    name: label(block.name ?? block.toolName),
    output,
    failed: isMarkedFailed(block) || block.type === "tool-error" || block.type === "tool_error",
  };
}

export function isMarkedFailed(result: JsonObject): boolean {
  return (result.is_error ?? result.isError) === true || result.status === "error" || result.status === "failed";
}

/** A block's own `id` may be another than that of its call. */
export function callIdOf(block: JsonObject): string | undefined {
  return label(
    block.tool_call_id ?? block.tool_use_id ?? block.call_id ?? block.callId ?? block.toolCallId ?? block.toolUseId,
  );
}

function reasoning(said: Json | undefined): MessagePart[] {
  return [{ type: "reasoning", content: contentText(said) }];
}

function media({ mimeType, mime_type }: JsonObject): MessagePart[] {
  return placeholder(/^(image|audio|video)\//.exec(contentText(mimeType ?? mime_type))?.[1] ?? "file");
}

function placeholder(medium: string): MessagePart[] {
  return [{ type: "media", content: `[${medium}]` }];
}
