// Takes a source, or part of one, out of a prompt. Every message stays in its place, so each call keeps its result.
import { type ChatMessage, isObject, type Json, unwrapJson } from "@headwater/model";
import { count } from "../../common/collections.ts";
import { stemsOf } from "../../link/grounds/sentences.ts";
import { type Path, pointer } from "../../read/payloads.ts";
import { NO_CONTENT } from "./conversation.ts";
import { isProse, sentencesIn, tokensOf } from "./wording.ts";

/** A sentence or a line of a text, or a short field of a record. */
export interface Passage {
  message: number;
  /** Its place among the passages of its message. */
  place: number;
  path: string;
  text: string;
}

type Keep = (text: string, path: Path) => boolean;

/** The value without the passages that `keep` refuses. Undefined if none is left. */
function filtered(value: Json, path: Path, keep: Keep): Json | undefined {
  if (typeof value === "string" && (path.length === 0 || isProse(value))) {
    const kept = sentencesIn(value)
      .filter((sentence) => !sentence.trim() || keep(sentence.trim(), path))
      .join("");
    return kept === value ? value : kept.trim() || undefined;
  }
  if (typeof value !== "object" || value === null) {
    const key = path.findLast((name) => typeof name === "string");
    return keep(key === undefined ? `${value}` : `${key}: ${value}`, path) ? value : undefined;
  }
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  const kept = entries
    .map(([key, inner]) => [key, filtered(inner, [...path, key], keep)] as const)
    .filter(([, inner]) => inner !== undefined);
  if (kept.length === 0 && entries.length > 0) return undefined;
  return isObject(value) ? (Object.fromEntries(kept) as Json) : (kept.map(([, inner]) => inner) as Json);
}

function filteredText(content: string, keep: Keep): string | undefined {
  let isWhole = true;
  const kept = filtered(unwrapJson(content), [], (text, path) => {
    const stays = keep(text, path);
    isWhole &&= stays;
    return stays;
  });
  if (isWhole) return content;
  return kept === undefined || typeof kept === "string" ? kept : JSON.stringify(kept);
}

export function passagesIn(messages: ChatMessage[], message: number): Passage[] {
  const passages: Passage[] = [];
  filteredText(
    messages[message].content ?? "",
    (text, path) => passages.push({ message, place: passages.length, path: pointer(path), text }) > 0,
  );
  return passages;
}

export interface Edited {
  messages: ChatMessage[];
  /** The places of the agent's own later messages that repeated what was taken out, and no longer do. */
  repeatedIn: number[];
}

export function without(messages: ChatMessage[], passages: Passage[]): Edited {
  const gone = new Set(passages.map(({ message, place }) => `${message} ${place}`));
  const touched = new Set(passages.map(({ message }) => message));
  const contents = new Map<number, string | undefined>();
  for (const at of touched) {
    let place = 0;
    contents.set(
      at,
      filteredText(messages[at].content ?? "", () => !gone.has(`${at} ${place++}`)),
    );
  }
  return withContents(messages, contents);
}

/**
 * Puts other content in some messages. The agent's later words would carry the old content on, so those of its
 * sentences go too that have what only the old content had.
 */
export function withContents(recorded: ChatMessage[], contents: Map<number, string | undefined>): Edited {
  const changed = recorded.map((message, at) =>
    contents.has(at) ? { ...message, content: contents.get(at) } : message,
  );
  const given = (messages: ChatMessage[]): string[] =>
    messages.flatMap(({ role }, at) => (role === "assistant" ? [] : passagesIn(messages, at).map(({ text }) => text)));
  const repeats = repeatTest(given([...contents.keys()].map((at) => recorded[at])), given(changed));
  const first = Math.min(...contents.keys());
  const repeatedIn: number[] = [];
  const messages = changed.flatMap((message, at): ChatMessage | [] => {
    const edited = message.role === "assistant" && at > first ? withoutRepeats(message, repeats) : message;
    if (edited !== message) repeatedIn.push(at);
    if (edited.content || edited.calls) return edited;
    return edited.role === "system" ? [] : { ...edited, content: NO_CONTENT };
  });
  return { messages, repeatedIn };
}

/** Of a call's arguments, only prose is changed. Its ids stay, as its result does. */
function withoutRepeats(message: ChatMessage, repeats: (sentence: string) => boolean): ChatMessage {
  const cleaned = (text: string): string => {
    const kept = sentencesIn(text)
      .filter((sentence) => !repeats(sentence))
      .join("");
    return kept === text ? text : kept.trim();
  };
  const text = JSON.stringify(message.calls, (_, value) =>
    typeof value === "string" && isProse(value) ? cleaned(value) : value,
  );
  const content = message.content && cleaned(message.content);
  if (content === message.content && text === JSON.stringify(message.calls)) return message;
  return { ...message, content: content || undefined, calls: message.calls && JSON.parse(text) };
}

const QUOTED_WORDS = 5;
const TELLING_WORDS = 3;

/** A sentence repeats a text if it has one of its figures or ids, a run of its words, or mostly its vocabulary. */
function repeatTest(before: string[], after: string[]): (sentence: string) => boolean {
  const marksOf = (text: string): string[] => {
    const tokens = tokensOf(text);
    const runs = tokens.slice(QUOTED_WORDS - 1).map((_, at) => tokens.slice(at, at + QUOTED_WORDS).join(" "));
    return [...tokens.filter((token) => token.length > 2 && /\d/.test(token)), ...runs];
  };
  const lost = (of: (text: string) => string[]): Set<string> => {
    const gone = new Set(before.flatMap(of));
    for (const text of after) for (const kept of of(text)) gone.delete(kept);
    return gone;
  };
  const stemsIn = (text: string): string[] => [...stemsOf(text)];
  const [marks, stems] = [lost(marksOf), lost(stemsIn)];
  return (sentence) => {
    const own = stemsIn(sentence);
    const shared = count(own, (stem) => stems.has(stem));
    return marksOf(sentence).some((mark) => marks.has(mark)) || (shared >= TELLING_WORDS && shared >= own.length / 3);
  };
}
