// Where a model's private reasoning stands in the messages of each provider and dialect.
import { type JsonObject, REASONING_KEYS, WITHHELD } from "@headwater/model";
import { quotedAt } from "./values.ts";

export const REASONING_HINT = String.raw`think(?:ing)?>|(?:thinking|reasoning|thought|summary_text)(?:[._-]?(?:content|details|text|blocks|summary|encrypted|delta))?[\\"'=]`;

const PART_TYPE =
  /^(?:(?:redacted[_-])?(?:thinking|reasoning)(?:[._-](?:text|summary|encrypted|content|delta))?|summary_text)$/;
const PART_FIELDS = ["text", "content", "thinking", "reasoning", "summary", "data", "encrypted_content", "signature"];
const ALWAYS = ["reasoning_content", "reasoningContent", "reasoning_details", "thinking_blocks"];
const FIELDS = new Set([...PART_FIELDS, ...ALWAYS]);
const HOLDS_REPLY = /(?:^|\.)(?:delta|additional_kwargs)$|^gen_ai\.completion\.\d+$/;
/** Inside reasoning, these give its shape and say nothing. */
export const SHAPE_FIELDS = new Set<unknown>(["type", "id", "format"]);

/** `beside` gives the other fields of the same object, as text, and `holder` is that object's own name. */
export function isReasoning(field: string, beside: (field: string) => string | undefined, holder = ""): boolean {
  if (!FIELDS.has(field)) return false;
  const role = beside("role");
  if (ALWAYS.includes(field) || beside("thought") === "true") return true;
  if ([beside("type"), beside("part_kind"), role].some((type) => type && PART_TYPE.test(type))) return true;
  // A cut may have taken the part's type.
  if (field === "thinking" && beside("signature") !== undefined) return true;
  // Anywhere but in a reply, "reasoning" is a setting, a tool's argument or part of an answer.
  return (field === "reasoning" || field === "thinking") && (role === "assistant" || HOLDS_REPLY.test(holder));
}

/** Whether a key could name reasoning, whatever stands beside it. */
export function mayBeReasoning(key: string): boolean {
  return REASONING_KEYS.includes(key) || FIELDS.has(key.slice(key.lastIndexOf(".") + 1));
}

/** The same for messages that were flattened into attributes. */
export function isReasoningAttribute(key: string, attributes: JsonObject): boolean {
  const prefix = key.slice(0, key.lastIndexOf(".") + 1);
  const beside = (field: string): string | undefined => {
    const value = attributes[prefix + field];
    return typeof value === "string" || typeof value === "boolean" ? `${value}` : undefined;
  };
  return REASONING_KEYS.includes(key) || isReasoning(key.slice(prefix.length), beside, prefix.slice(0, -1));
}

/** A tag in mid-sentence is only spoken of. */
const OPENING_TAG = /<(think|thinking)>(?<=(?:^|\n|[=:] ?["'])\s{0,20}<\w{5,8}>)/g;
/** Some chat templates write the opening tag themselves, so a reply has only this. */
const LONE_CLOSING_TAG = "\n</think>\n\n";
const PRINTED_FIELD = /\b(?:reasoning_content|thinking)(?:["']: ?|=)(?=["'])/g;

/** For reasoning in a reply's own text, and in messages that were printed and are not JSON. */
export function withoutReasoning(text: string): string {
  const lone = text.indexOf(LONE_CLOSING_TAG);
  const rest = lone > 0 && text.lastIndexOf("<think>", lone) < 0 ? WITHHELD + text.slice(lone) : text;
  const untagged = withheld(rest, OPENING_TAG, (start, [, tag], at) => {
    const end = rest.indexOf(`</${tag}>`, start);
    // A reply that was cut has no closing tag.
    return { start, end: end >= 0 ? end : rest.slice(0, at).trim() === "" ? rest.length : start, isLast: end < 0 };
  });
  return withheld(untagged, PRINTED_FIELD, (from) => {
    const quoted = quotedAt(untagged, from);
    // One word is a setting.
    return quoted?.value.includes(" ") ? quoted : undefined;
  });
}

type Extent = { start: number; end: number; isLast?: boolean };

function withheld(
  text: string,
  lead: RegExp,
  extentAt: (from: number, match: string[], at: number) => Extent | undefined,
): string {
  let [result, copied] = ["", 0];
  for (const match of text.matchAll(lead)) {
    const extent = match.index < copied ? undefined : extentAt(match.index + match[0].length, match, match.index);
    if (!extent) continue;
    const { start, end, isLast } = extent;
    result += text.slice(copied, start) + (text.slice(start, end).trim() === "" ? text.slice(start, end) : WITHHELD);
    copied = end;
    if (isLast) break;
  }
  return result + text.slice(copied);
}
