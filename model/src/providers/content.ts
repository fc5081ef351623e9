import { canonicalJson, isObject, type Json, type JsonObject } from "../plumbing/json.ts";
import { fieldsOf } from "../plumbing/loose-fields.ts";

const TEXT_TYPES = new Set<Json>(["text", "input_text", "output_text"]);
const BINARY_TYPE = /^(?:input_|output_)?(image|audio|video|file|document)(?:_url|_file)?$/;
/** A tool's own data may also have `type: "file"`. A part has its payload under one of these keys, or its type. */
const PAYLOAD_KEYS = ["source", "data", "image_url", "file_data", "file_id", "file_url"];

/** Content as text: a list of parts is joined, and any other structure is written as JSON. */
export function contentText(content: Json | undefined): string {
  if (content == null) return "";
  if (!Array.isArray(content)) return partText(content) ?? canonicalJson(content);
  if (!content.some((part) => isObject(part) && partText(part) !== undefined)) return canonicalJson(content);
  return content.map((part) => partText(part) ?? canonicalJson(part)).join("\n");
}

/** The text of one content part, a placeholder for a binary one, or undefined for a part of another kind. */
function partText(part: Json): string | undefined {
  return typeof part === "string" ? part : isObject(part) ? writtenPart(part)?.content : undefined;
}

export function writtenPart(part: JsonObject): { type: "text" | "media"; content: string } | undefined {
  if (typeof part.type !== "string") return undefined;
  if (TEXT_TYPES.has(part.type) && typeof part.text === "string") return { type: "text", content: part.text };
  if (part.type === "refusal" && typeof part.refusal === "string") return { type: "text", content: part.refusal };
  const medium = BINARY_TYPE.exec(part.type)?.[1];
  if (!medium || ![part.type, ...PAYLOAD_KEYS].some((key) => key in part)) return undefined;
  const content = documentText(part);
  return content === undefined ? { type: "media", content: `[${medium}]` } : { type: "text", content };
}

/** An Anthropic document may be plain text, which the model can copy values from. */
function documentText({ source }: JsonObject): string | undefined {
  if (!isObject(source)) return undefined;
  if (source.type === "text") return contentText(source.data);
  return source.type === "content" ? contentText(source.content) : undefined;
}

/** What an OpenAI reasoning item shows. */
export function reasoningText({ summary, content }: JsonObject): string {
  const parts = [summary, content].flatMap((list) => (Array.isArray(list) ? list : []));
  return parts.map((part) => contentText(fieldsOf(part).text ?? part)).join("\n");
}
