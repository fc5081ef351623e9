// Finds the sentence of a text that speaks of something.
import type { Json } from "@headwater/model";
import { leavesOf, textWords } from "../../read/payloads.ts";

export interface TopicalSentence {
  text: string;
  stems: Set<string>;
  /** Those of the Markdown heading that it stands under. */
  topic: Set<string>;
}

const MAX_READ = 40_000;

/** A payload's strings as they read, without JSON's escapes. Of a long one, both ends. */
export function proseOf(payload: Json | undefined): string {
  const text = leavesOf(payload)
    .flatMap(({ value }) => (typeof value === "string" ? value : []))
    .join("\n");
  return text.length > MAX_READ ? `${text.slice(0, MAX_READ / 2)}\n${text.slice(-MAX_READ / 2)}` : text;
}

/** Crude, but "cancel", "cancelled" and "cancellation" meet. */
export function stemsOf(text: string): Set<string> {
  const words = textWords(text.slice(0, MAX_READ)).filter((word) => word.length > 2);
  return new Set(words.map((word) => word.replace(/(?<=.{3})(?:ings?|ed|es|[es])$/, "").slice(0, 5)));
}

export function topicalSentences(text: string): TopicalSentence[] {
  let topic = new Set<string>();
  return text.split(/(?<=[.!?]) |(?<=。)|\n/).flatMap((piece) => {
    const sentence = piece.trim().replace(/^[-*•] /, "");
    if (sentence.startsWith("#")) topic = stemsOf(sentence);
    return sentence === "" || sentence.startsWith("#") ? [] : { text: sentence, stems: stemsOf(sentence), topic };
  });
}

/** By how much they share with `wanted`, the most first. A word counts less the more of them have it, and in a long one. */
export function byOverlap(sentences: TopicalSentence[], wanted: Set<string>): TopicalSentence[] {
  const holders = new Map<string, number>();
  const shared = sentences.map(({ stems }) => [...stems].filter((stem) => wanted.has(stem)));
  for (const stem of shared.flat()) holders.set(stem, (holders.get(stem) ?? 0) + 1);
  const scores = shared
    .map((stems) => stems.reduce((sum, stem) => sum + (holders.get(stem) ?? 1) ** -0.5, 0))
    .map((score, at) => score / (8 + sentences[at].stems.size) ** 0.5);
  return [...sentences.keys()].sort((a, b) => scores[b] - scores[a]).map((at) => sentences[at]);
}

/** The sentence of `text` that has most in common with `subject`. */
export function sentenceAbout(text: string, subject: string): string {
  return byOverlap(topicalSentences(text), stemsOf(subject))[0]?.text ?? "";
}
