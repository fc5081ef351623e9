import { remembered } from "../../common/remembered.ts";
import { nameWords } from "../../read/payloads.ts";

const LABEL_AT_END = /([\p{L}_]{2,30})["'*]{0,2} ?[:=] ?["'*]{0,2} ?\p{Sc}?$/u;
const ID_KEY = /(?:^|[^a-zA-Z])(?:ids?|IDs?|Ids?)$|[a-z](?:Id|ID)s?$/;
/** "user 7", "#7", "id = 7", "/users/7". */
const WORD_AT_END = /(?:([\p{L}_]{2,30})["']?[ :=/]{0,3}["']?)?(#)?$/u;

/** The name of the field that a value stands in: `total` in the text "total: 12", and otherwise its leaf's key. */
export function fieldAt(key: string, text: string, start: number): string {
  return (start > 0 && LABEL_AT_END.exec(text.slice(Math.max(0, start - 36), start))?.[1]) || key;
}

export function isIdKey(key: string): boolean {
  return ID_KEY.test(key);
}

/** What stands just before a place in a text, if it is a word or `#`. */
export function wordBefore(text: string, start: number): string {
  const [, word = "", hash] = WORD_AT_END.exec(text.slice(Math.max(0, start - 36), start)) ?? [];
  return hash ?? word;
}

/** Whether the number at this place is marked as an id. */
export function isMarkedAsId(key: string, text: string, start: number): boolean {
  if (start === 0) return isIdKey(key);
  const word = wordBefore(text, start);
  return word === "#" || isIdKey(word);
}

/** What an id is an id of: `user` for `user_id` and for `users`. Empty for a bare `id`. */
export function kindNamedBy(name: string): string {
  return (
    nameWords(name)
      .findLast((word) => !isIdKey(word))
      ?.replace(/s$/, "") ?? ""
  );
}

/** The path of the record that a field belongs to. */
export function recordAt(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export const MONEY = "money";
const MONEY_FIELD =
  /price|amount|cost|fee|fare|tax|ship|discount|balance|refund|charge|paid|payment|total|credit|tip\b/i;
const COUNT_FIELD = /percent|pct|count\b(?<!discount|account)|quantity|bag|seat|items$|pages?$/i;
const CURRENCY_SIGN = /\p{Sc}/u;
const CURRENCY_WORD = /^ ?(?:dollars?|d[oó]lares|euros?|pounds?|francs?|yen|USD|EUR|GBP|CHF|[円元])(?![a-z])/i;

export function isCountField(name = ""): boolean {
  return COUNT_FIELD.test(name);
}

/** Whether a currency stands beside the number at this place. */
export function hasCurrency(text: string, start: number, end: number): boolean {
  return (
    CURRENCY_SIGN.test(text.slice(Math.max(0, start - 2), end + 2)) || CURRENCY_WORD.test(text.slice(end, end + 10))
  );
}

/** What a number measures: `MONEY`, or else the field that it stands in. */
export function unitAt(path: string, text: string, start: number, end: number): string | undefined {
  if (end - start === text.length) return unitOfPath(path.replace(/\/\d*(?=\/|$)/g, ""));
  return hasCurrency(text, start, end) ? MONEY : unitOfPath(fieldAt("", text, start));
}

const unitOfPath = remembered((path) => {
  // A list of prices by cabin is named one level above its numbers.
  const field = path.split("/").filter(Boolean).slice(-2);
  const name = field.join("/");
  return MONEY_FIELD.test(name) && !COUNT_FIELD.test(field.at(-1) ?? "") ? MONEY : name || undefined;
});
