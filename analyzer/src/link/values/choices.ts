// Which of a call's arguments are choices, and which are only wording.

import { type Event, isAction } from "../../read/event.ts";
import { type Leaf, leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { idempotencyKeyOf } from "../actions/repeats.ts";
import { UNSPACED_LETTER } from "./words.ts";

const PROSE_WORDS = 7;
const UNSPACED_PROSE_LETTERS = 15;
const SAMPLE_LENGTH = 1000;
/** Text under these names is run or stored as it is, so every character of it counts. */
const VERBATIM = new Set(
  "command cmd code program script sql patch diff content contents string str path file pattern".split(" "),
);
const PLAIN_WORD = /^[("'“‘]?[\p{L}\p{M}'’-]+[)"'”’.,:;!?]*$/u;
const SQL = /^\s*(?:select\b.*\bfrom|insert into|update \S+ set|delete from|(?:create|drop|alter) table)\b/is;

/** Sentences, which two runs will never word alike. */
export function isProse({ key, value }: Leaf): boolean {
  if (typeof value !== "string" || nameWords(key).some((word) => VERBATIM.has(word))) return false;
  const sample = value.slice(0, SAMPLE_LENGTH).trim();
  const words = sample.split(/\s+/);
  if (words.length >= PROSE_WORDS)
    return words.filter((word) => PLAIN_WORD.test(word)).length >= 0.6 * words.length && !SQL.test(sample);
  return (
    sample.length >= UNSPACED_PROSE_LETTERS &&
    [...sample].filter((letter) => UNSPACED_LETTER.test(letter)).length >= UNSPACED_PROSE_LETTERS
  );
}

/** A call that takes only prose, changes nothing and gets nothing back is the model thinking aloud. */
export function isMusing(event: Event): boolean {
  if (!isAction(event) || event.effect || event.status !== "ok" || textOf(event.output) !== "") return false;
  const leaves = leavesOf(event.input);
  return leaves.length > 0 && leaves.every(isProse);
}

/** In order of path. An idempotency key is left out: it differs between runs by design. */
export function argumentLeaves(event: Event): Leaf[] {
  const key = idempotencyKeyOf(event);
  return leavesOf(event.input)
    .filter((leaf) => `${leaf.value}` !== key || !/idempotency/i.test(leaf.key))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
