// Where a value in plain text ends.
import { type Find, unescaped } from "./rule.ts";

export const AUTH_SCHEME = /^(?:bearer|basic|token|api-?key|bot|key|negotiate) +/i;
const OPENING = /[bfrN]?(\\{0,15})(["'`])/y;
/** Any character may be part of a password, so a word ends early only where something else clearly starts. */
const NEXT_FIELD =
  /[&;,](?:[A-Za-z][a-z_]{2,20}(?:[A-Z _][A-Za-z_]{1,20}){0,3}|[A-Z_]{4,40}|id|db|to|UID|PWD)[=:]|(?:\\{1,8}[nr]){1,4}(?:$|[# "']|[A-Za-z_]{3,40}[=:])/;
const WORD = new RegExp(`(?:(?!${NEXT_FIELD.source})\\S){1,4096}`, "y");
const END_OF_STRING = /\\{1,8}(?:[nr]|(?<!^\\)t)|\\{0,15}["'`](?:$|[,;:)\]}>/.\\])|<\/[a-z]|<br/i;

export function quotedAt(text: string, from: number): Find | undefined {
  OPENING.lastIndex = from;
  const [opening, escapes, quote] = OPENING.exec(text) ?? [];
  if (!opening) return undefined;
  const start = from + opening.length;
  let end = start;
  for (let backslashes = 0; end < text.length && text[end] !== "\n"; end++) {
    // Each level of escaping doubles the backslashes that belong to the value.
    if (text[end] === quote && backslashes % (2 * escapes.length + 2) === escapes.length) break;
    backslashes = text[end] === "\\" ? backslashes + 1 : 0;
  }
  if (text[end] === quote) end -= escapes.length;
  let value = text.slice(start, end);
  // In `input("Password: ")`, the quote closes a string.
  if (text[end] === "\n" || /^(?:\s|[),;](?:\S{0,4}$|\S{0,40}\s|\\+n)|\+[\w. ]+\+$)/.test(value)) return undefined;
  for (let level = escapes.length + 1; level >= 1; level /= 2) value = unescaped(value);
  return { start, end, value };
}

/** A value with no quotes of its own. If it `mayFillLine` and does, it is in no string, so no quote ends it. */
export function wordAt(text: string, start: number, mayFillLine = false): Find | undefined {
  WORD.lastIndex = start;
  const [word] = WORD.exec(text) ?? [];
  if (!word) return undefined;
  const whole = { start, end: start + word.length, value: word };
  const found = mayFillLine && endsLine(text, whole.end) ? whole : upTo(END_OF_STRING, whole);
  return found.value ? found : undefined;
}

export function valueAt(text: string, from: number): Find | undefined {
  return quotedAt(text, from) ?? wordAt(text, from);
}

export function endsLine(text: string, at: number): boolean {
  return at === text.length || text[at] === "\n" || text[at] === "\r";
}

/** What remains of a value once the first match of `rest`, and all after it, is left out. */
export function upTo(rest: RegExp, found: Find): Find {
  const length = found.value.search(rest);
  return length < 0 ? found : { ...found, end: found.start + length, value: found.value.slice(0, length) };
}

/** What follows a match of `lead` at the start of a value, as the password follows `user:`. */
export function behind(lead: RegExp, found: Find): Find | undefined {
  const [skipped] = lead.exec(found.value) ?? [];
  return skipped === undefined
    ? undefined
    : { ...found, start: found.start + skipped.length, value: found.value.slice(skipped.length) };
}
