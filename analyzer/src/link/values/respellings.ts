// An argument that no holder has word for word may still be a copy, in the form that its tool wants.
import { once } from "../../common/once.ts";
import type { Given } from "./given.ts";
import { recordAt } from "./labels.ts";
import type { Spot } from "./mentions.ts";
import type { Use } from "./use.ts";
import { significantDigits } from "./value.ts";

const MAX_LENGTH = 120;
const EMAIL = /^[^@\s]+@[^@\s]+$/;
const PHONE = /^(?!\d+\.\d+$)\+?[\d ().-]{7,20}$/;
const CODE = /^[A-Za-z\d][A-Za-z\d -]{3,40}$/;

/** Where a recent message or result spells the value in another way. `written` is the argument as it stands. */
export function respelled(value: Use["value"], written: string, given: Given[]): Spot | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const pattern = once(() => {
    const source = patternFor(value, written);
    return source === undefined ? undefined : new RegExp(source, "gi");
  });
  const digits = digitsKept(value);
  for (const { has } of given.toReversed()) {
    // A pattern is slow to compile, and most sources are ruled out by their digits alone.
    const mayMatch = digits.some((row) => has.digits().includes(row));
    const spot =
      (mayMatch ? wholeMatch(pattern(), has.leaves()) : undefined) ??
      (value.type === "name" ? sameWords(value.text, has.words()) : undefined);
    if (spot) return spot;
  }
  return undefined;
}

const DIGITS = "zero|oh one two three four five six seven eight nine".split(" ");
const SPOKEN_DIGIT = new RegExp(`\\b(?:(${DIGITS.join(")|(")}))\\b`, "gi");

export function digitsIn(text: string): string {
  return text.replace(SPOKEN_DIGIT, (_, ...groups) => `${groups.findIndex(Boolean)}`).replace(/\D+/g, "");
}

/** Every respelling has one of these rows of digits. */
function digitsKept({ type, text }: Use["value"]): string[] {
  if (type !== "date") return type === "name" && !/\d/.test(text) ? [] : [text.replace(/\D/g, "").slice(-7)];
  const [month, day] = text.slice(-5).split("-");
  return [`${+day}${month}`, `${+day}${+month}`, `${+month}${day}`, `${+month}${+day}`];
}

function patternFor({ type, text }: Use["value"], written: string): string | undefined {
  if (type === "date") return datePattern(text);
  if (EMAIL.test(text)) return emailPattern(text);
  if (PHONE.test(written) && written.replace(/\D/g, "").length >= 8) return phonePattern(written);
  if (type === "number") return numberPattern(text);
  return CODE.test(text) && /\d/.test(text) ? codePattern(text) : undefined;
}

const JOINED_BEFORE = /[a-z\d][-_./@]?$/i;
const JOINED_AFTER = /^(?:[-_/@]?[a-z\d]|[.,]\d)/i;

function wholeMatch(pattern: RegExp | undefined, leaves: Spot[]): Spot | undefined {
  if (!pattern) return undefined;
  for (const leaf of leaves) {
    const { text } = leaf;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = [match.index, pattern.lastIndex];
      if (
        !JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) &&
        !JOINED_AFTER.test(text.slice(end, end + 2))
      )
        return { ...leaf, start, end };
      pattern.lastIndex = start + 1;
    }
  }
  return undefined;
}

const spoken = (character: string): string =>
  /\d/.test(character) ? `(?:${character}|${DIGITS[+character]})` : character;

const SIGNS: Record<string, string> = {
  "@": "@|at|arroba|arobase|chiocciola|ät|apenstaartje|собака",
  ".": "\\.|dot|period|punkt|point|punto|ponto|punt|точка",
  _: "_|underscore|unterstrich|gui[oó]n bajo|tiret bas",
  "-": "-|dash|hyphen|minus|bindestrich|gui[oó]n|tiret",
  "+": "\\+|plus",
};

/** "jo dot x at y dot org", "jo[at]y.org". Every sign must be there, since each makes another address. */
function emailPattern(address: string): string {
  const parts = Array.from(address, (character) =>
    SIGNS[character] ? `[([]?(?:${SIGNS[character]})[)\\]]?` : /[\p{L}\d]/u.test(character) ? spoken(character) : "\\S",
  );
  return `(?<!(?:${SIGNS["."].slice(3)}|${SIGNS._}) )${parts.join(" ?")}(?! (?:dot|punkt) |\\.[a-z])`;
}

/** With or without the country's code, and the zero that stands for it at home. */
function phonePattern(phone: string): string {
  const digits = phone.replace(/\D/g, "");
  const inRow = (row: string): string => Array.from(row, spoken).join("[ ().,/-]{0,3}");
  const national = /^(?:\+|00)/.test(phone)
    ? [1, 2, 3].map((code) => digits.replace(/^00/, "").slice(code))
    : [digits.replace(/^0/, "")];
  const local = national.filter(({ length }) => length >= 7).map(inRow);
  const prefix = "(?:\\+\\d{1,3}[ .-]?)?\\(?(?:(?:0|zero|oh)\\)? ?)?";
  const abroad = national.length > 1 ? "\\(?(?:(?:0|zero|oh) ?)?" : prefix;
  const withZero =
    national.length > 1 ? national.map((rest) => `${digits.slice(0, -rest.length)} ?\\(0\\) ?${inRow(rest)}`) : [];
  return `(?<!\\+\\d{1,3} )(?:${[inRow(digits), ...withZero, ...local.map((row) => abroad + row)].join("|")})`;
}

/** "1.200", "1 200" and "2,5", which in another locale are other numbers. */
function numberPattern(number: string): string | undefined {
  const [whole, fraction] = number.split(".");
  if (!/^\d+$/.test(whole) || (whole.length < 4 && !fraction) || significantDigits(number) === 0) return undefined;
  return (
    whole.replace(/\B(?=(\d{3})+$)/g, "[.,'’ \\u00a0\\u202f]?") + (fraction ? `[.,]${fraction}0*` : "(?:[.,]00?|,-)?")
  );
}

/** "14.10.", "10/14", "14/10/25", "20251014" */
function datePattern(date: string): string {
  const [year, month, day] = [date.slice(0, 4), +date.slice(-5, -3), +date.slice(-2)];
  const inYear = /^\d+$/.test(year) ? `(?:${year.slice(0, 2)})?${year.slice(2)}` : "\\d{2,4}";
  const forms = [`0?${day}\\. ?0?${month}\\.(?: ?${inYear})?`, date.replaceAll("-", "")];
  for (const [a, b] of [
    [day, month],
    [month, day],
  ])
    forms.push(`0?${a}/0?${b}(?:/${inYear})?`, `0?${a}-0?${b}-${inYear}`);
  return forms.join("|");
}

/** "AB 12 CD" for `AB12CD`. */
function codePattern(code: string): string {
  return Array.from(code.replace(/[ -]/g, ""), spoken).join("[ -]?");
}

const WORD = /\p{L}[\p{L}\p{M}]*|\d+/gu;
const LETTERS: Record<string, string> = { ß: "ss", ø: "o", æ: "a", œ: "o", ł: "l", đ: "d", ı: "i" };

/** "Müller" and "Mueller" are one name. */
function folded(word: string): string {
  const bare = word.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replace(/[ßøæœłđı]/g, (letter) => LETTERS[letter]).replace(/(?<=[aou])e/g, "");
}

/** "St" for "Street", "Rd" for "Road", "Hauptstr" for "Hauptstraße". */
function abbreviates(short: string, long: string): boolean {
  if (/\d/.test(short) || short.length >= long.length || short[0] !== long[0]) return false;
  if (long.startsWith(short)) return short.length <= 4 || short.endsWith("str");
  return short.length <= 4 && new RegExp(Array.from(short).join(".*")).test(long);
}

export interface Word {
  word: string;
  leaf: Spot;
  start: number;
  end: number;
}

export function wordsIn(leaf: Spot): Word[] {
  return Array.from(leaf.text.matchAll(WORD), ({ 0: word, index: start }) => {
    return { word: folded(word), leaf, start, end: start + word.length };
  });
}

/** A name or an address whose words all stand close together, in any order, in one text or in neighbouring fields. */
function sameWords(name: string, held: Word[]): Spot | undefined {
  const wanted = (name.match(WORD) ?? []).map(folded);
  const isAddress = /\d/.test(name);
  const isLike = (a: string, b: string): boolean => a === b || (isAddress && (abbreviates(a, b) || abbreviates(b, a)));
  if (wanted.some((word) => /\d/.test(word) && !held.some((other) => other.word === word))) return undefined;
  const room = wanted.length + (isAddress ? 3 : 0);
  for (let at = 0; at < held.length; at++) {
    const first = held[at];
    if (!wanted.some((word) => isLike(word, first.word))) continue;
    // A lone word that differs only in case has been weighed already, and found to mean something else.
    if (first.leaf.text.slice(first.start, first.end).toLowerCase() === name.toLowerCase()) continue;
    const near = held.slice(at, at + room).filter(({ leaf }) => recordAt(leaf.path) === recordAt(first.leaf.path));
    const found = wanted.map((word) => near.find((other) => isLike(word, other.word)));
    if (
      found.includes(undefined) ||
      2 * wanted.filter((word, place) => word === found[place]?.word).length < wanted.length
    )
      continue;
    const end = Math.max(...found.map((word) => (word?.leaf === first.leaf ? word.end : 0)));
    // A name that is part of an id or an address of mail is no name.
    if (
      !/[_@\d]$/.test(first.leaf.text.slice(0, first.start)) &&
      !/^(?:[_@\d]|\.\p{L})/u.test(first.leaf.text.slice(end))
    )
      return { ...first.leaf, start: first.start, end };
  }
  return undefined;
}
