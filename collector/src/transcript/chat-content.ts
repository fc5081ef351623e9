import { canonicalJson, isObject, type Json, type JsonObject } from "@headwater/model";
import { fieldsOf } from "./loose-fields.ts";

const TEXT_TYPES = new Set<Json>(["text", "input_text", "output_text"]);
const BINARY_TYPE = /^(?:input_|output_)?(image|audio|video|file|document)(?:_url|_file)?$/;
/** A tool's own data may also have `type: "file"`. A part has its payload under one of these keys, or its type. */
const PAYLOAD_KEYS = ["source", "data", "image_url", "file_data", "file_id", "file_url"];

/** Content as text: a list of parts is joined, and any other structure is written as JSON. */
export function textOf(content: Json | undefined): string {
  if (content == null) return "";
  if (!Array.isArray(content)) return partText(content) ?? canonicalJson(content);
  if (!content.some((part) => isObject(part) && partText(part) !== undefined)) return canonicalJson(content);
  return content.map((part) => partText(part) ?? canonicalJson(part)).join("\n");
}

/** The text of one content part, a placeholder for a binary one, or undefined for a part of another kind. */
export function partText(part: Json): string | undefined {
  if (typeof part === "string") return part;
  if (!isObject(part) || typeof part.type !== "string") return undefined;
  if (TEXT_TYPES.has(part.type) && typeof part.text === "string") return part.text;
  if (part.type === "refusal" && typeof part.refusal === "string") return part.refusal;
  const medium = BINARY_TYPE.exec(part.type)?.[1];
  if (!medium || ![part.type, ...PAYLOAD_KEYS].some((key) => key in part)) return undefined;
  return documentText(part) ?? `[${medium}]`;
}

/** An Anthropic document may be plain text, which the model can copy values from. */
function documentText({ source }: JsonObject): string | undefined {
  if (!isObject(source)) return undefined;
  if (source.type === "text") return textOf(source.data);
  return source.type === "content" ? textOf(source.content) : undefined;
}

/** What an OpenAI reasoning item shows. */
export function reasoningText({ summary, content }: JsonObject): string {
  const parts = [summary, content].flatMap((list) => (Array.isArray(list) ? list : []));
  return parts.map((part) => textOf(fieldsOf(part).text ?? part)).join("\n");
}
