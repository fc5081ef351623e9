// The three forms of a step's text that are indexed, each in SQL and again for a text that is looked for.
// Whatever is part of a text is, in each form, part of that text's form. So the indexes serve a search for any substring.
// ClickHouse uses an index only for the very expression that it was made with, so a change here takes a migration.
import { literal } from "../engine/literals.ts";

/** A row's text, without the preview that follows it. */
export const SEARCHED = "substringIndex(text, '\\n', 1)";

const NO_LETTERS = "0123456789!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const LETTERS = `translate(${SEARCHED}, ${literal(NO_LETTERS)}, '${" ".repeat(NO_LETTERS.length)}')`;

/**
 * Runs of letters. ClickHouse finds part of a word by reading the index's dictionary, but only in ASCII letters and digits.
 * So other bytes are spelt as in a URL, with Z for %. From U+1000 on, as in Chinese, each character begins a word.
 */
export const WORDS = `translate(replaceAll(replaceAll(encodeURLFormComponent(${LETTERS}), '%E', ' %E'), ' %E0', '%E0'), '%', 'Z')`;

export const wordsIn = (text: string): string[] =>
  text.match(/[a-z\x80-\u0fff\u{10000}-\u{10ffff}]+|[\u1000-\uffff]/gu) ?? [];
export const spelt = (word: string): string => encodeURIComponent(word).replaceAll("%", "Z");

/**
 * A form that is indexed by its pieces of one length. They are cut here and not by the index: under some plans
 * `hasAllTokens` forgets the index's tokenizer, and finds nothing.
 */
export interface Grams {
  sql: string;
  length: number;
  of(text: string): string;
}

function grams(kept: string, length: number): Grams {
  const others = `[^${kept}]+`;
  return {
    sql: `ngrams(replaceRegexpAll(concat(' ', ${SEARCHED}, ' '), '${others}', ' '), ${length})`,
    length,
    of: (text) => text.replace(new RegExp(others, "gu"), " "),
  };
}

/** Ids are too many for a dictionary, and there are only a thousand triples of digits. */
export const DIGITS = grams("0-9.", 3);

/** For the scripts that have no spaces between words. */
export const IDEOGRAPHS = grams("\u1000-\uffff", 2);
