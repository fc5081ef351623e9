import { isIdentifier } from "./identifiers.ts";
import { isIdKey, wordBefore } from "./labels.ts";
import { quantitiesIn } from "./quantities.ts";
import { identifier, quantityValue, shortId, type Value } from "./value.ts";
import { UNSPACED } from "./words.ts";

/** Of a very long text, the start stands for the whole. */
export const MAX_SEARCHED = 20_000;

const NOT_IN_TOKEN = `\\s"'\`<>()[\\]{},;|*，。、：；（）“”‘’！？«»،؛।`;
/** A path may hold words of an unspaced script, between a folder and an ending that show where it stands. */
const PATH_WITH_UNSPACED = `(?<![\\w./~-])[\\w./~-]{0,200}/(?=[\\w-]{0,40}[${UNSPACED}])[\\w/ー${UNSPACED}-]{1,100}\\.[a-z][a-z\\d]{0,4}`;
const PLAIN_WORD = /^[a-zA-Z][a-z]*[.:!?]?$/;
/** Most of a text is plain words, so a row of them is passed over in one match, as the first group. */
const PLAIN_WORDS = "((?:[a-zA-Z][a-z]*[.:!?]?[, ]+)+)";
const TOKEN = new RegExp(`${PLAIN_WORDS}|${PATH_WITH_UNSPACED}|[^${NOT_IN_TOKEN}${UNSPACED}]+`, "gu");
const URL_OR_DRIVE = /^\w+:\/\/|^[A-Z]:\\/;
const ASSIGNMENT = /(?<!\d):|:(?!\d)|=+/;
const PUNCTUATION_AROUND = /^[-+#$@_]+|[.:!?_\\-]{1,8}$/g;
const LINE_AND_COLUMN = /(?<=\.[a-z]{1,5})(?::\d+){1,2}$/;
const PROPER_NAME = /\p{Lu}\p{Ll}{1,30}(?: \p{Lu}\p{Ll}{1,30}){1,3}/gu;
const CODE_NAME = /^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$|^[A-Z]{5,}$/;
/** `text-gray-500`, `all/active/done`: shaped like identifiers, but as often the words of a language. */
const VOCABULARY = /^[a-z]+(?:-[a-z]+)*-\d{1,3}[a-z]{0,2}$|^[A-Za-z]+(?:\/[A-Za-z]+)+$/;
/** `python3`, `utf-8`, and the `/div` of a closing tag, which any text may hold. */
const STOCK_WORD =
  /^(?:python|pip|sqlite|utf-?|sha-?|md|base|u?int|float|ipv|oauth|html|es|x)\d{1,4}(?:\.\d+)?$|^\.{0,2}\/[a-z]+\/?$|^\/dev\/(?:null|std\w+)$/i;
const MAX_CODE_NAME = 80;
const ESCAPE = /\\n|\\u[\da-f]{4}/g;
const FULL_WIDTH = /[－０-９Ａ-Ｚ＿ａ-ｚ]/g;

const COMMAND_KEY = /^(?:command|cmd|keystrokes)$/i;
/** `-n 50`, `-20`, `1,80p`: how much to show, which says nothing about the world. */
const COMMAND_SETTING = /(?<= )-(?:[a-zA-Z] ?)?\d{1,4}(?![\w.-])|\b\d{1,6},\d{1,6}p\b/g;
const SUBSTITUTION = /(?<=["' ])s\/([^/\n]{1,200})\/([^/\n]{0,200})\/[gi]?/g;

/** The specific values inside prose, a command or code. `key` names the argument that the text is. */
export function valuesInText(whole: string, key = ""): Value[] {
  const values = new Map<string, Value>();
  const add = (value: Value | undefined): void => {
    if (value) values.set(value.text, value);
  };
  // Outside code and documents, such a token is more often a host or a folder.
  const isCode = key !== "" && whole.includes("\n");
  /** Gives back what is left of the piece to be searched for quantities. */
  const takeIdentifier = (piece: string): string => {
    const text = piece.replace(PUNCTUATION_AROUND, "");
    if (text.length >= 6 && text.length <= MAX_CODE_NAME && CODE_NAME.test(text)) add({ type: "name", text });
    if (!isIdentifier(text) || quantitiesIn(text).some(({ type, start }) => type === "date" && start === 0))
      return piece;
    if (STOCK_WORD.test(text)) return "";
    add(isCode && VOCABULARY.test(text) ? { type: "name", text } : identifier(text.replace(LINE_AND_COLUMN, "")));
    return "";
  };
  const rest = plainText(whole, key).replace(TOKEN, (token, plainWords) => {
    if (plainWords || token.length < 4 || PLAIN_WORD.test(token)) return token;
    return (URL_OR_DRIVE.test(token) ? [token] : token.split(ASSIGNMENT)).map(takeIdentifier).join(" ");
  });

  const quantities = quantitiesIn(rest);
  quantities.forEach((quantity, at) => {
    const { canonical, start } = quantity;
    const label = /^\d{1,4}$/.test(canonical) ? wordBefore(rest, start) : "";
    const twin = [quantities[at - 1], quantities[at + 1]].find((other) => other?.start === start);
    if (twin) add({ type: "date", text: canonical, otherReading: twin.canonical });
    else add(isIdKey(label) ? shortId(canonical, label) : quantityValue(quantity));
  });
  for (const text of rest.match(PROPER_NAME) ?? []) add({ type: "name", text });
  return [...values.values()];
}

function plainText(whole: string, key: string): string {
  const text = whole
    .slice(0, MAX_SEARCHED)
    .replace(ESCAPE, " ")
    .replace(FULL_WIDTH, (character) => character.normalize("NFKC"));
  return COMMAND_KEY.test(key) ? text.replace(COMMAND_SETTING, " ").replace(SUBSTITUTION, "$1 $2") : text;
}
