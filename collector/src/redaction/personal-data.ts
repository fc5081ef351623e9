import { TOKEN_PREFIX } from "@headwater/model";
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

/** Pages and documents keep a number on one line with dots, or with spaces that do not break. */
const GROUP_GAP = String.raw`[ \u00a0\u202f.-]`;
const CARD = new RegExp(
  String.raw`${WORD_START}(?<!\d[.-]|_)(?=[2-6])(?:\d{13,19}|\d{4}(${GROUP_GAP})(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!\w|[.-]\d)`,
  "g",
);
const CARD_HINT = String.raw`[2-6]\d{3}(?:\d{9}|${GROUP_GAP}\d{4,6}${GROUP_GAP}\d{4})(?<!(?:\d\.?(?<!\\u\w{4}|%\w\w))\d{13})`;
/** Visa; Mastercard and Mir; American Express; Diners Club; JCB, Discover and UnionPay. */
const ISSUED = /^(?:4\d{12}(?:\d{3}){0,2}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6\d)\d{14,17})$/;
/** Numbers of the other lengths are far more often barcodes and ids. */
const USUAL_LENGTHS = [15, 16];

/** With `anyLength`, a number of a rare length needs no word such as "card" before it. */
export const cardNumbers = (anyLength: boolean): Rule => ({
  knownBy: "form",
  hint: CARD_HINT,
  find: matchesOf(CARD, (found, before) => {
    const digits = found.replace(/\D/g, "");
    const isLikely =
      anyLength || USUAL_LENGTHS.includes(digits.length) || digits !== found || /card|visa|diners/i.test(before());
    return isLikely && isCardNumber(digits) ? digits : undefined;
  }),
});

export const isCardNumber = (digits: string): boolean => ISSUED.test(digits) && passesLuhn(digits);

/** The code in "number, 04/29, 123". */
const AFTER_CARD =
  /(?:\d{4}|_[\da-f]{20})[ ,;|]{1,3}(?:exp[a-z.:]{0,7} )?[01]\d ?[/|] ?(?:20)?\d\d[ ,;|]{1,3}(?<found>\d{3,4})(?![\w/:-]|[.,]\d)/gi;

export const cardCodes: Rule = {
  knownBy: "place",
  hint: String.raw`[/|](?<=\d ?.) ?\d{2,4}[ ,;|]{1,3}\d{3}`,
  find: matchesOf(AFTER_CARD, (found, before) => (before().includes(TOKEN_PREFIX.form) ? found : undefined)),
};

/** Only forms that nothing else has. Other numbers are known by their names. */
const NATIONAL_ID = new RegExp(
  String.raw`${WORD_START}(?<![\w.]-|_|\d\.)(?:${[
    // The United States, the United Kingdom, Brazil, Italy and China
    String.raw`(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}`,
    String.raw`[A-CEGHJ-PR-TW-Z]{2} \d\d \d\d \d\d [A-D]`,
    String.raw`\d{3}\.\d{3}\.\d{3}-\d\d`,
    String.raw`[A-Z]{6}\d\d[A-EHLMPRST][0-7]\d[A-Z]\d{3}[A-Z]`,
    String.raw`[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dX]`,
  ].join("|")})(?!\w|[.-]\d)`,
  "g",
);

export const nationalIds: Rule = {
  knownBy: "form",
  hint: String.raw`\d(?:\d\d-\d\d-\d{4}|\d \d\d \d\d [A-D]|\.\d{3}-\d\d|\d[A-Z]\d\d[A-Z]\d{3}[A-Z]|\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4})`,
  find: matchesOf(NATIONAL_ID, (found) => (found.length < 18 || passesMod11(found) ? found : undefined)),
};

/** ISO 7064, MOD 11-2. */
function passesMod11(id: string): boolean {
  return [...id].reduce((sum, digit) => (sum * 2 + (digit === "X" ? 10 : +digit)) % 11, 0) === 1;
}

function passesLuhn(digits: string): boolean {
  const terms = [...digits].reverse().map((digit, at) => +digit * (1 + (at % 2)));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}
