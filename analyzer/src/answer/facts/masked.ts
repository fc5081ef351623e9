// An error's text without what differs from one occurrence to the next, and with what tells one fault from another.
import { oneLine } from "@headwater/model";
import { isIdentifier } from "../../link/values/identifiers.ts";

const MASK = "…";
/** Far more is read than is kept, so that the length of a value does not decide where the text is cut. */
const MOST_READ = 2000;
const MOST_KEPT = 400;

/** A quoted text or a bare token. A token ends where a script without spaces begins. */
const QUOTED = /(?<![\p{L}\d])(["'`])(?:\\.|(?!\1)[^\\]){0,600}\1(?![\p{L}\d])|[“「«][^”」»]{1,200}[”」»]/u;
const TOKEN = /[\w\p{Nd}@#$~/\\](?:[\w\p{Nd}@#$%~/\\.,:=?&+*-]*[\w\p{Nd}/])?/u;
const PIECE = new RegExp(`${QUOTED.source}|${TOKEN.source}`, "gu");

/** What comes before a value in JSON, in a Python dict or in `name=value`. */
const FIELD = /(?:["'](\w{1,40})["'] ?:|\b(\w{1,40}) ?=) ?\[?$/;
/** Fields that say what went wrong. Any other holds data. */
const TELLING_FIELD =
  /(?:error|errors|err|type|code|status|reason|message|msg|details?|description|title|cause|kind|param|field|errno)$/i;
/** Words after which a quote names a part of the program, or says what went wrong. */
const TELLING_WORD =
  /\b(?:column|relation|table|constraint|index|parameter|argument|field|attribute|property|reading|module|module named|function|method|scope|permission|status|reason|code|message|failed with|said|error)\W{0,3}$/i;
/** The first argument of an exception, as Python prints one inside another. */
const EXCEPTION = /(?:\b[A-Z]\w{2,40}|Error: )\($/;
/** `rate_limit_error`, `NOT_FOUND`, `openai.RateLimitError`, `StatusCode.UNAVAILABLE`. */
const SYMBOL = /^(?:[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+|[a-zA-Z_.]*(?:Error|Exception)|[A-Z][a-zA-Z]*\.[A-Z_]{5,})$/;

const HTTP_STATUS = /^(?:4[0-3]\d|451|5[0-2]\d)$/;
const REASON_PHRASE =
  /^[\s,:(-]{1,3}(?:Bad|Unauthori[sz]ed|Payment Required|Forbidden|Not [A-Z]|Method Not|Request [A-Z]|Conflict|Gone|Precondition|Payload|Unprocessable|Too Many|Internal|Service|Gateway|Client Error|Server Error|error\b)/;
const BEFORE_STATUS =
  /(?:^|\b(?:returned|responded|answered|response|got|received|with|failed|HTTP\/[\d.]{1,3})\W{1,3})$/i;
const BEFORE_CODE = /(?:\b(?:http|exit|signal)|status|code|error|exception)\W{0,3}$/i;
const BEFORE_LONG_CODE = /(?:errno|sqlstate|error.?code|["']code["'])\W{0,3}$/i;
/** An id that happens to have no digit, or a key that is starred out. */
const OPAQUE = /^[a-z]{2,10}[_-](?=[a-z]{0,40}[A-Z])[a-zA-Z]{10,60}$|\*{3}/;
const CODE_OF_CAPITALS = /^[A-Z]{5,8}$/;

/** `given` is what the step was called with. */
export function masked(error: string, given: string[] = []): string {
  let text = oneLine(withoutEchoes(error.slice(0, 10 * MOST_READ)), MOST_READ);
  for (const value of given.toSorted((a, b) => b.length - a.length)) {
    if (/[^\w-]/.test(value) || CODE_OF_CAPITALS.test(value)) text = text.replaceAll(value, MASK);
  }
  // A list of three values is the same fault as a list of two.
  return oneLine(withoutPunctuationOfData(maskedPieces(text, given)).replace(/…(?:[\s,]*…)+/g, MASK), MOST_KEPT);
}

/** Python says last what went wrong. A database goes on to repeat the statement or the row. */
function withoutEchoes(error: string): string {
  const lines = error.split("\n");
  const isTraceback = error.startsWith("Traceback (most recent call last)");
  const from = isTraceback ? lines.findLastIndex((line) => line.startsWith("  ")) + 1 : 0;
  const to = lines.findIndex((line, at) => at > from && /^(?:DETAIL|LINE \d+):/.test(line));
  return lines.slice(from, to < 0 ? undefined : to).join("\n") || error;
}

function maskedPieces(text: string, given: string[]): string {
  return text.replace(PIECE, (piece: string, quote: string | undefined, at: number) => {
    const before = text.slice(Math.max(0, at - 60), at);
    const after = text.slice(at + piece.length, at + piece.length + 30);
    if (quote === undefined && !/^[“「«]/.test(piece)) return maskedToken(piece, before, after, given);
    const inner = piece
      .slice(1, -1)
      .replace(/\\(["'\\])/g, "$1")
      .replaceAll("\\n", " ");
    if (/[{,] ?$/.test(before) && /^ ?:/.test(after)) return KEY;
    if (given.includes(inner) || !isTelling(inner, before)) return MASK;
    const kept = maskedPieces(inner, given);
    return kept === MASK || FIELD.test(before) ? kept : `'${kept}'`;
  });
}

function isTelling(quoted: string, before: string): boolean {
  const field = fieldIn(before);
  if (field) return TELLING_FIELD.test(field);
  const isStatusLine = HTTP_STATUS.test(quoted.slice(0, 3)) && REASON_PHRASE.test(quoted.slice(3));
  return (
    isStatusLine || SYMBOL.test(quoted) || TELLING_WORD.test(before) || EXCEPTION.test(before) || quoted.startsWith("{")
  );
}

const fieldIn = (before: string): string | undefined => FIELD.exec(before)?.slice(1).find(Boolean);

function maskedToken(token: string, before: string, after: string, given: string[]): string {
  const [, name, value] = /^([a-zA-Z_]+[=:])(\w[^/]*)$/.exec(token) ?? [];
  if (name && (name.endsWith("=") || TELLING_FIELD.test(name.slice(0, -1))))
    return name + maskedToken(value, name, after, given);
  const field = fieldIn(before);
  if (given.includes(token) || (field && !TELLING_FIELD.test(field))) return MASK;
  if (SYMBOL.test(token) || isCode(token, before, after)) return token;
  return /\p{Nd}/u.test(token) || isIdentifier(token) || OPAQUE.test(token) ? MASK : token;
}

/** A status or exit code tells one fault from another, so it is not a value. */
function isCode(token: string, before: string, after: string): boolean {
  if (HTTP_STATUS.test(token) && (BEFORE_STATUS.test(before) || REASON_PHRASE.test(after))) return true;
  if (/^\d{1,3}$/.test(token) && BEFORE_CODE.test(before)) return true;
  return /^\d{1,5}$/.test(token) && BEFORE_LONG_CODE.test(before);
}

/** Stands for a field's name until the braces go. No text holds it by then, since it is white space. */
const KEY = "\t";

/** Of JSON or a dict, only what its telling fields say is left. */
function withoutPunctuationOfData(text: string): string {
  if (!text.includes(KEY)) return text;
  const [lead, ...values] = text.split(KEY).map((part) =>
    part
      .replace(/^ ?:|[{}[\]]/g, "")
      .replace(/\.?, ?$/, "")
      .trim(),
  );
  const said = values.filter((value) => !["", MASK, "null", "None", "error"].includes(value));
  return `${lead} ${[...new Set(said)].join("; ") || MASK}`;
}
