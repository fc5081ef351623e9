import { type Leaf, nameWords } from "../events/payloads.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { UNSPACED } from "./words.ts";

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
}

const SMALL_COUNT = 10;
const MAX_TOKEN_LENGTH = 400;
const MAX_NAME_WORDS = 6;

/** Numbers under these names tune a call. They claim nothing about the world. */
const SETTINGS = new Set(
  "limit offset timeout page max min top temperature retries depth lines line width height seconds ms duration".split(
    " ",
  ),
);
const PLAIN_ANSWERS = /^(?:yes|no|true|false|none|null|nil|n\/a|all|any|auto|default|unknown|other|ok|on|off)$/i;

/** What a whole argument is. Undefined for a flag, a small count, a setting or a longer text. */
export function valueOfLeaf({ key, value }: Leaf): Value | undefined {
  if (typeof value === "number") return numberValue(`${Math.abs(value)}`, key);
  if (typeof value !== "string" || value.length > MAX_TOKEN_LENGTH) return undefined;
  const text = value.trim();
  if (/^#?\d{5,}$/.test(text)) return { type: "number", text: text.replace(/^#?0*(?=\d)/, "") };
  const [quantity] = text.length <= 40 ? quantitiesIn(text) : [];
  const around = quantity ? text.slice(0, quantity.start) + text.slice(quantity.end) : text;
  if (quantity?.type === "number" && /^[-+#\p{Sc}% ]*(?:[A-Z]{3})? ?$/u.test(around) && !/^[A-Z]{3}\d+$/.test(text)) {
    return numberValue(quantity.canonical, key);
  }
  if (quantity?.type === "date" && /^\p{L}*\.? ?$|^ [\d:.]+\S*$/u.test(around)) {
    const day = quantityValue(quantity);
    return /\d:\d/.test(text) ? { type: "identifier", text, core: day } : day;
  }
  if (isIdentifier(text) || /^[A-Z]{5,8}$/.test(text)) return identifier(text);
  const words = text.split(/\s+/);
  const isName =
    words.length <= MAX_NAME_WORDS &&
    text.length <= 60 &&
    text.length >= (UNSPACED_LETTER.test(text) || /^\p{Lu}\p{Ll}/u.test(text) ? 2 : 3);
  if (!isName || PLAIN_ANSWERS.test(text) || !/[\p{L}\p{N}]/u.test(text) || /[\n;|&=<>*(){}]| [-+/]/.test(text))
    return undefined;
  return words.length > 1 && words.some(isIdentifier) ? undefined : { type: "name", text };
}

const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, "u");
const TOKEN = new RegExp(`(?:https?://)?[^\\s"'\`<>()[\\]{},;|*，。、：；（）“”‘’！？${UNSPACED}]+`, "gu");
const PROPER_NAME = /\p{Lu}\p{Ll}{1,30}(?: \p{Lu}\p{Ll}{1,30}){1,3}/gu;
const CODE_NAME = /^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$|^[A-Z]{5,}$/;
/** Of a very long text, the start stands for the whole. */
const MAX_SEARCHED = 20_000;

/** The specific values inside prose, a command or code. */
export function valuesInText(whole: string): Value[] {
  const values = new Map<string, Value>();
  const add = (value: Value | undefined): void => {
    if (value) values.set(value.text, value);
  };
  const rest = whole
    .slice(0, MAX_SEARCHED)
    .replace(/\\n/g, " ")
    .replace(TOKEN, (token) => {
      if (token.length < 4 || /^[a-zA-Z][a-z]*[.:!?]?$/.test(token)) return token;
      const pieces = /^\w+:\/\/|^[A-Z]:\\/.test(token) ? [token] : token.split(/(?<!\d):|:(?!\d)|=+/);
      const kept = pieces.map((piece) => {
        const text = piece.replace(/^[-+#$@_]+|[.:!?_-]+$/g, "");
        if (text.length >= 6 && CODE_NAME.test(text)) add({ type: "name", text });
        if (!isIdentifier(text) || quantitiesIn(text).some(({ type, start }) => type === "date" && start === 0))
          return piece;
        add(identifier(text.replace(/(\.[a-z]+)(?::\d+)+$/, "$1")));
        return "";
      });
      return kept.join(" ");
    });
  for (const quantity of quantitiesIn(rest)) add(quantityValue(quantity));
  for (const [text] of rest.matchAll(PROPER_NAME)) add({ type: "name", text });
  return [...values.values()];
}

function quantityValue({ type, canonical }: Quantity): Value | undefined {
  return type === "date" ? { type, text: canonical } : numberValue(canonical, "");
}

function numberValue(text: string, key: string): Value | undefined {
  const isSmallCount = Number.isInteger(+text) && +text <= SMALL_COUNT;
  return isSmallCount || nameWords(key).some((word) => SETTINGS.has(word)) ? undefined : { type: "number", text };
}

const MEASURE = /^\p{Sc}?[\d.,]+(?:st|nd|rd|th|[ap]m|[kmgt]i?b|[a-z]{1,2}|-[a-z-]+)$/iu;

function isIdentifier(text: string): boolean {
  if (text.length < 4 || text.length > MAX_TOKEN_LENGTH || /\s/.test(text)) return false;
  if (/^[^@]+@[^@]+\.\p{L}{2,}$|^\w+:\/\/./u.test(text)) return true;
  if (/^(?:~|\.{1,2}|[A-Z]:)?[/\\][^/\\]*[\p{L}\d]|^[^/]+\/[^/]+\/[^/]|[\p{L}\d]{2}\.[a-z][a-z\d]{0,4}$/u.test(text))
    return true;
  if (/^\+?\d+(?:[-.]\d+){2,}$|^\+\d{7,}$|^\d{3,}-\d{5,}$/.test(text)) return true;
  return /\p{Nd}/u.test(text) && /\p{L}/u.test(text) && !MEASURE.test(text) && !UNSPACED_LETTER.test(text);
}

function identifier(text: string): Value {
  const last = /[/\\=]([^/\\=]+)[/\\]?$/.exec(text)?.[1] ?? "";
  const core: Value | undefined = /^\d{4,}$/.test(last)
    ? { type: "number", text: last }
    : isIdentifier(last)
      ? { type: "identifier", text: last }
      : undefined;
  return { type: "identifier", text, core };
}

/** How many digits of a number could not have been guessed: 250 has two, 1200.5 has five. */
export function significantDigits(number: string): number {
  return number.replace(".", "").replace(/^0+|0+$/g, "").length;
}
