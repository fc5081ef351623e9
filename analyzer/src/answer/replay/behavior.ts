// What counts as the same action, taken from a recorded one.
import {
  type Behavior,
  type ChatCall,
  type ChatReply,
  isObject,
  type Json,
  type JsonObject,
  listed,
  oneLine,
  sameJson,
} from "@headwater/model";
import { unique, wordSet } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords } from "../../read/payloads.ts";
import { requestsOf } from "./rebuild.ts";
import { holdsPhrase, isProse, tokensOf } from "./wording.ts";

/** Under these names a model words things anew each time. */
const FREE_TEXT = wordSet(`reason reasoning justification explanation rationale thought description summary note notes
  comment message body subject title text memo query q question`);
/** These must be the same, however long they are. */
const CODE = wordSet("command cmd sql script code");
const COINED = /idempoten|nonce|^request_?id$/i;
const SQL = /^\s{0,20}(?:select|insert|update|delete|drop|alter|create|with)\s.{0,900}\b(?:from|into|set|table)\b/is;

/** The arguments that say what a call does: ids, amounts, choices and commands, and no free text. */
export function essentialArguments(given: Json | undefined): JsonObject | undefined {
  const kept = essential(given ?? null, "");
  return isObject(kept) ? kept : undefined;
}

function essential(value: Json, key: string): Json | undefined {
  if (value === null || COINED.test(key)) return undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => essential(item, key));
    return items.includes(undefined) ? undefined : (items as Json[]);
  }
  if (isObject(value)) {
    const entries = Object.entries(value).map(([name, inner]) => [name, essential(inner, name)]);
    const kept = entries.filter(([, inner]) => inner !== undefined);
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  }
  const word = nameWords(key).at(-1) ?? "";
  if (typeof value !== "string" || CODE.has(word) || SQL.test(value)) return value;
  return value === "" || FREE_TEXT.has(word) || isProse(value) ? undefined : value;
}

/** The step that acts on a decision. For a model call, that is its first effect, or else its first tool call. */
export function actingStep(step: Event): Event {
  const requests = step.kind === "model" ? requestsOf(step) : [];
  return requests.find(({ effect }) => effect) ?? requests[0] ?? step;
}

/** `asked` is the last thing that the model was told, whose words say nothing about its answer. */
export function behaviorOf(step: Event, reply: ChatReply, asked: string): Behavior {
  const acting = actingStep(step);
  const named = reply.calls.filter(({ name }) => name === acting.name);
  const call: ChatCall | undefined =
    named.find((made) => sameJson(made.arguments, acting.input)) ??
    named[0] ??
    (step.kind === "model" || reply.text.trim() === "" ? reply.calls[0] : undefined);
  if (call) return { call: call.name, with: essentialArguments(call.arguments) };
  // An agent may write its calls as text or as code.
  const written =
    acting.kind === "tool"
      ? [acting.name, ...leavesOf(essentialArguments(acting.input)).map(({ value }) => `${value}`)]
      : [];
  const says = written.filter((words) => holdsPhrase(reply.text, words));
  return says.length > 0 ? { says } : answerBehavior(reply.text.trim(), asked);
}

/** A figure or an id, a name within a sentence, or an opening yes or no. */
const TERM =
  /[\p{L}\d@#._-]{0,60}\d(?:[\p{L}\d@_-]|[.,:]\d){0,60}|(?<=[\p{Ll},] \W?)\p{Lu}\p{L}{1,40}(?: \p{Lu}\p{L}{1,40}){0,3}|^(?:[Yy]es|[Nn]o|YES|NO)\b/gu;
const MOST_TERMS = 3;
/** In a longer answer, a name may be only in passing. */
const BRIEF_WORDS = 40;

/** An answer is known by the few facts that it gives. One with many, or none, is known by its words. */
function answerBehavior(text: string, asked: string): Behavior {
  if (tokensOf(text).length <= MOST_TERMS) return { says: [text.replace(/(?<=[\p{L}\d])[.!]$/u, "")] };
  const terms = unique(text.match(TERM) ?? []).filter((term) => !holdsPhrase(asked, term));
  const isBrief = tokensOf(text).length <= BRIEF_WORDS;
  return terms.length > 0 && terms.length <= MOST_TERMS && (isBrief || terms.some((term) => /\d/.test(term)))
    ? { says: terms }
    : { resembles: text };
}

/** In words that follow "the model". */
export function behaviorWords({ call, with: given, check, says, resembles }: Behavior): string {
  const quoted = (text: string): string => `"${oneLine(text, 60)}"`;
  const values = leavesOf(given).map(
    ({ key, value }) => `${oneLine(key, 40)} ${typeof value === "string" ? quoted(value) : value}`,
  );
  const parts = [
    (call || given || check) &&
      `called ${call ? oneLine(call, 60) : "a tool"}${values.length > 0 ? ` with ${listed(values)}` : ""}${check ? ` where ${oneLine(check, 120)}` : ""}`,
    says && `said ${listed(says.map(quoted))}`,
    resembles && `gave an answer like ${quoted(resembles)}`,
  ];
  return parts.filter(Boolean).join(" and ");
}
