import { matchesOf, percentDecoded, type Rule, WORD_START } from "./rule.ts";

const AT = /@|%40/g;
const LOCAL_PART = /(?<!\\)(?:(?<!%[\dA-F]?)[\p{L}\d_])(?:[\p{L}\d_.+-]|%2B|(?<=\p{L})'(?=\p{L}{2})){0,63}$/u;
const DOMAIN = /(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}(?![\p{L}\d])/uy;
/** `logo@2x.png`, and the account in `git@github.com`. */
const NO_ADDRESS = /^git@|@\dx\.\w+$/;

export const emailAddresses: Rule = {
  knownBy: "form",
  hint: "@|%40",
  *find(text) {
    let done = 0;
    for (const { 0: sign, index } of text.matchAll(AT)) {
      DOMAIN.lastIndex = index + sign.length;
      if (index < done || !DOMAIN.test(text)) continue;
      const [local] = LOCAL_PART.exec(text.slice(Math.max(done, index - 66), index)) ?? [];
      if (!local) continue;
      const [start, end] = [index - local.length, DOMAIN.lastIndex];
      // What is left of `user:password@host` in an address.
      const followsPassword = /\/\/[^\s/]*:$/.test(text.slice(Math.max(0, start - 200), start));
      const value = percentDecoded(text.slice(start, end)).toLowerCase();
      if (followsPassword || NO_ADDRESS.test(value)) continue;
      done = end;
      yield { start, end, value };
    }
  },
};

const CARD = new RegExp(
  String.raw`${WORD_START}(?<!\d[.-]|_)(?=[2-6])(?:\d{13,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\w|[.-]\d)`,
  "g",
);
/** Visa; Mastercard and Mir; American Express; Diners Club; JCB, Discover and UnionPay. */
const ISSUED = /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d)\d{14,17})$/;

export const cardNumbers: Rule = {
  knownBy: "form",
  hint: String.raw`\d{4}[ -]?\d{4}`,
  find: matchesOf(CARD, (found) => {
    const digits = found.replace(/\D/g, "");
    return ISSUED.test(digits) && passesLuhn(digits) ? digits : undefined;
  }),
};

function passesLuhn(digits: string): boolean {
  const terms = [...digits].reverse().map((digit, at) => +digit * (1 + (at % 2)));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}
