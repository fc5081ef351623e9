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
