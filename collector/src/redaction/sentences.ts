// Passwords that a sentence gives: "Password for kim: …", "was reset to …", "Das Passwort lautet …".
import { looksLikePassword } from "./looks.ts";
import { matchAt, PASSWORD_HINT, type Rule } from "./rule.ts";
import { FOREIGN_PASSWORD, isGiven } from "./secret-names.ts";
import { quotedAt, upTo, wordAt } from "./values.ts";

const WORD = String.raw`[^\s:,;]{1,60}`;
const PASSWORD = `(?:${PASSWORD_HINT})`;
const WHOSE = `(?: (?:for|of) ${WORD}(?: ${WORD}){0,2})`;
const CHANGED = "(?:reset|set|changed?|updated?)";

/** What stands before the password. */
const LEADS = [
  `${PASSWORD}${WHOSE}:`,
  `${PASSWORD}${WHOSE}?(?: (?:has|have|was|is|will|been|be|now|successfully)){0,4} ${CHANGED} to:?`,
  `${PASSWORD}${WHOSE}? (?:is now|will be):?`,
  String.raw`\b${CHANGED}(?: ${WORD}){0,3} ${PASSWORD}${WHOSE}? to:?`,
  `(?:${FOREIGN_PASSWORD})(?:(?: ${WORD}){0,3}? (?:ist|lautet|es|est|é|is|to|[-–—])(?: ?:)?(?= )|(?: ${WORD}){0,3} ?:)`,
  `(?:${FOREIGN_PASSWORD}|${PASSWORD})(?:[是为為は는][:：]?|：)`,
];

/** Python writes JSON with every letter beyond ASCII escaped. */
const evenIfEscaped = (pattern: string): string =>
  pattern.replace(
    /[^ -~]/g,
    (one) => String.raw`(?:${one}|\\{1,8}u${one.charCodeAt(0).toString(16).padStart(4, "0")})`,
  );

/** Chinese and Japanese go on with no space. */
const UNBROKEN = /[^\s\u3000-\uffff]{0,500}/y;
const AFTER_VALUE = /\*\*[.,]?$|[.,;:)]{1,3}$/;

export const sentencePasswords: Rule[] = LEADS.map((source) => {
  const lead = new RegExp(String.raw`${source}(?:\*\*)? {0,4}(?:\*\*)?`, "gi");
  return {
    knownBy: "place",
    hint: source.includes(FOREIGN_PASSWORD) ? evenIfEscaped(`${FOREIGN_PASSWORD}|${PASSWORD_HINT}`) : PASSWORD_HINT,
    *find(text) {
      let done = 0;
      for (const { 0: passed, index } of text.matchAll(lead)) {
        if (index < done) continue;
        const from = index + passed.length;
        const to = from + (matchAt(UNBROKEN, text, from)?.[0].length ?? 0);
        const word = quotedAt(text, from) ?? wordAt(text.slice(0, to), from);
        if (!word) continue;
        const found = word.start === from ? upTo(AFTER_VALUE, word) : word;
        done = found.end;
        if (isGiven(found.value) && looksLikePassword(found.value)) yield found;
      }
    },
  };
});
