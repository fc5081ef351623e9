// Compares texts by their words.
import { UNSPACED } from "../../link/values/words.ts";

const TOKEN = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+(?:[.,]\\d+)*`, "gu");
const FORMATTED_NUMBER = /^(?=.{0,12}[.,])\d{1,12}(?:,\d{3}){0,3}(?:\.\d{1,6})?$/;

/** In lower case. A number is one token however it is written: 1,200.00 gives 1200. */
export function tokensOf(text: string): string[] {
  return (text.normalize("NFKC").toLowerCase().match(TOKEN) ?? []).map((token) =>
    FORMATTED_NUMBER.test(token) ? `${Number(token.replaceAll(",", ""))}` : token,
  );
}

export function holdsPhrase(text: string, phrase: string): boolean {
  const wanted = tokensOf(phrase);
  return wanted.length === 0
    ? text.includes(phrase)
    : ` ${tokensOf(text).join(" ")} `.includes(` ${wanted.join(" ")} `);
}

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]{12}`, "u");

/** A sentence, rather than a name, an address or an id. */
export const isProse = (text: string): boolean => text.trim().split(/\s+/, 6).length === 6 || UNSPACED_RUN.test(text);

/** Its sentences and lines, each with the space that follows it, so that they join to the text. */
export const sentencesIn = (text: string): string[] => text.split(/(?<=[.!?]["')]? |[。！？\n])(?!\n)/);
