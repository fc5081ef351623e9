// The messages of Gemini, LangChain and OpenAI Responses, respelled with a `role` and a `content`.
import { isObject, type Json, type JsonObject } from "@headwater/model";
import { CALL_ITEM, OUTPUT_ITEM } from "./block-shapes.ts";
import { fieldsOf, usedKeys } from "./loose-fields.ts";

/** A LangChain message's `type`, or the name of its class. */
const LANGCHAIN_KIND = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i;

/** A message of any other shape comes back as it is. */
export function usualMessage(message: JsonObject): JsonObject {
  const { role, type, parts, content } = message;
  if (isModelItem(message)) return { role: "assistant", content: [message] };
  if (!role && typeof type === "string" && OUTPUT_ITEM.test(type)) return { role: "tool", content: [message] };
  // Where a message has both, `content` repeats only the text of its parts.
  if (Array.isArray(parts) && (parts.length > 0 || content == null) && !Array.isArray(content)) {
    if (role) return { ...message, content: parts };
    // Gemini lets the user's role go unsaid.
    if (usedKeys(message).length === 1) return { role: "user", content: parts };
  }
  return langChainMessage(message) ?? message;
}

/** Responses lists a reply's reasoning and each of its calls as items of their own. */
export function isModelItem(value: Json): boolean {
  const { role, type } = fieldsOf(value);
  return !role && typeof type === "string" && (type === "reasoning" || CALL_ITEM.test(type));
}

/** As `dumpd` or `toJSON`, `messages_to_dict` and `model_dump` write it. */
function langChainMessage(message: JsonObject): JsonObject | undefined {
  const isSerialized = "lc" in message && Array.isArray(message.id);
  const name = isSerialized ? (message.id as Json[]).at(-1) : message.type;
  const kind = typeof name === "string" ? LANGCHAIN_KIND.exec(name)?.[1] : undefined;
  const fields = [message, message.kwargs, message.data].filter(isObject).find((holder) => "content" in holder);
  if (!kind || !fields || "role" in message) return undefined;
  // A call whose arguments did not parse is listed apart. Older versions keep calls only as the provider sent them.
  const calls = [fields.tool_calls, fields.invalid_tool_calls].flat().filter((call) => fieldsOf(call).name);
  const sent = fieldsOf(fields.additional_kwargs);
  const { model_name, model } = fieldsOf(fields.response_metadata);
  return {
    role: kind,
    model: model_name ?? model,
    ...sent,
    ...fields,
    tool_calls: calls.length > 0 ? calls : sent.tool_calls,
  };
}
