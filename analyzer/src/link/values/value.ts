import { type Leaf, nameWords } from "../../read/payloads.ts";
import { isIdentifier, MAX_IDENTIFIER_LENGTH } from "./identifiers.ts";
import { isIdKey, kindNamedBy } from "./labels.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { UNSPACED_LETTER } from "./words.ts";

/** Something specific enough to be worth tracing. */
export interface Value {
  /**
   * An `identifier` does not occur twice by chance. A `number` or `date` may. A `name` is a few plain words, which
   * may just as well be the model's own.
   */
  type: "identifier" | "number" | "date" | "name";
  /** For a number or date, the canonical spelling. */
  text: string;
  /** If it was never seen whole, it may have been built on this: a path's file name, a timestamp's day. */
  core?: Value;
  /** For a short number that is used as an id: of what, such as `user`, or "" if that is not said. */
  idOf?: string;
  /** For a date such as 01/02/2024: the other day that it may mean. */
  otherReading?: string;
}

export const SMALL_COUNT = 10;

/** Whether chance is ruled out: an identifier, or a number as long as one. */
export function isUnique({ type, text }: { type: string; text: string }): boolean {
  return type === "identifier" || (type === "number" && text.length >= 7 && !text.includes("."));
}

/** Numbers under these names tune a call. They claim nothing about the world. */
const SETTINGS = new Set(
  "limit offset timeout page max min top temperature retries depth lines line width height seconds ms duration".split(
    " ",
  ),
);
const PLAIN_ANSWERS = /^(?:yes|no|true|false|none|null|nil|n\/a|all|any|auto|default|unknown|other|ok|on|off)$/i;
/** A single word under these names selects what a tool does. */
const OPERATION_KEY = /^(?:command|cmd|action|operation|method|mode)$/i;
const SHORT_ID = /^\d{1,4}$/;
const LONG_NUMBER = /^#?\d{5,}$/;
/** What may stand around a whole argument's number (a sign, a currency) or date (a weekday, a time). */
const AROUND_NUMBER = /^[-+#\p{Sc}% ]*(?:[A-Z]{3})? ?$/u;
const AROUND_DATE = /^\p{L}*\.? ?$|^ [\d:.]+\S*$/u;
const LETTERS_THEN_DIGITS = /^[A-Z]{3}\d+$/;
const BOOKING_CODE = /^[A-Z]{5,8}$/;
const LOOKS_LIKE_CODE = /[\n;|&=<>*(){}]| [-+/]/;

/** What a whole argument is. Undefined for a flag, a small count, a setting or a longer text. */
export function valueOfLeaf({ key, value }: Pick<Leaf, "key" | "value">): Value | undefined {
  if (SHORT_ID.test(`${value}`) && isIdKey(key)) return shortId(`${value}`, key);
  if (typeof value === "number") return numberValue(`${Math.abs(value)}`, key);
  if (typeof value !== "string" || value.length > MAX_IDENTIFIER_LENGTH) return undefined;
  const text = value.trim();
  if (OPERATION_KEY.test(key) && /^[a-z_]+$/i.test(text)) return undefined;
  if (LONG_NUMBER.test(text)) return { type: "number", text: text.replace(/^#?0*(?=\d)/, "") };
  const [quantity, twin] = text.length <= 40 ? quantitiesIn(text) : [];
  const around = quantity ? text.slice(0, quantity.start) + text.slice(quantity.end) : text;
  if (quantity?.type === "number" && AROUND_NUMBER.test(around) && !LETTERS_THEN_DIGITS.test(text)) {
    return numberValue(quantity.canonical, key);
  }
  if (quantity?.type === "date" && AROUND_DATE.test(around)) {
    const day: Value = {
      type: "date",
      text: quantity.canonical,
      otherReading: twin?.start === quantity.start ? twin.canonical : undefined,
    };
    return /\d:\d/.test(text) ? { type: "identifier", text, core: day } : day;
  }
  if (isIdentifier(text) || BOOKING_CODE.test(text)) return identifier(text);
  return isName(text) ? { type: "name", text } : undefined;
}

function isName(text: string): boolean {
  const words = text.split(/\s+/);
  const shortest = UNSPACED_LETTER.test(text) || /^\p{Lu}\p{Ll}/u.test(text) ? 2 : 3;
  if (words.length > 6 || text.length > 60 || text.length < shortest) return false;
  if (PLAIN_ANSWERS.test(text) || !/[\p{L}\p{N}]/u.test(text) || LOOKS_LIKE_CODE.test(text)) return false;
  return words.length === 1 || !words.some(isIdentifier);
}

export function quantityValue({ type, canonical }: Quantity): Value | undefined {
  return type === "date" ? { type, text: canonical } : numberValue(canonical, "");
}

function numberValue(text: string, key: string): Value | undefined {
  const isSmallCount = Number.isInteger(+text) && +text <= SMALL_COUNT;
  return isSmallCount || nameWords(key).some((word) => SETTINGS.has(word)) ? undefined : { type: "number", text };
}

/** A number that is too small, or only tunes a call, and so is not sought in what came before. */
export function isSetting(leaf: Pick<Leaf, "key" | "value">): boolean {
  return typeof leaf.value === "number" && leaf.value !== 0 && !valueOfLeaf(leaf);
}

/** `label` is what marks it as an id: `user_id`, or `users` in `/users/7`. */
export function shortId(digits: string, label: string): Value {
  return { type: "number", text: `${+digits}`, idOf: kindNamedBy(label) };
}

export function identifier(text: string): Value {
  const [last = "", before = ""] = text
    .split(/[/\\=?&]/)
    .filter(Boolean)
    .reverse();
  if (last === text) return { type: "identifier", text };
  let core: Value | undefined;
  if (/^\d{4,}$/.test(last)) core = { type: "number", text: last };
  else if (SHORT_ID.test(last) && (isIdKey(before) || /^[a-z]+s$/.test(before))) core = shortId(last, before);
  else if (isIdentifier(last)) core = { type: "identifier", text: last };
  return { type: "identifier", text, core };
}

/** How many digits of a number could not have been guessed: 250 has two, 1200.5 has five. */
export function significantDigits(number: string): number {
  // An SDK's hash of a number opens with how many the number had.
  const hashed = /^0\.([1-5])\d{11,12}$/.exec(number);
  if (hashed) return +hashed[1];
  const digits = number.replace(".", "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return Math.max(0, end - digits.search(/[^0]|$/));
}
