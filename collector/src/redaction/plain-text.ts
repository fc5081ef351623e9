// Applies the rules to text that is not JSON, and makes the tokens.
import { createHmac, type KeyObject } from "node:crypto";
import { TOKEN_DIGITS, TOKEN_PREFIX, WITHHELD } from "@headwater/model";
import type { Concealed } from "./repeats.ts";
import { ODD_ESCAPE, type Rule } from "./rule.ts";

const MARK = `(?:${Object.values(TOKEN_PREFIX).join("|")})[\\da-f]{${TOKEN_DIGITS}}|${WITHHELD.replace(/[[\]]/g, "\\$&")}`;
const MARKS = new RegExp(MARK, "g");
const ONE_MARK = new RegExp(`^\\s*(?:${MARK})\\s*$`);
/** A replacement can bring a new match to light, which a second redaction must not be the first to find. */
const MAX_PASSES = 4;

export interface PlainText {
  redact(text: string): string;
  /** What stands for a value that is known to be a secret. */
  conceal(value: string): string;
  /** Every token that may stand for a value, under these rules or earlier ones. */
  tokensOf(value: string): string[];
}

/** What is concealed is noted in `concealed`. */
export function plainText(key: KeyObject, rules: Rule[], concealed: Concealed): PlainText {
  const forms = rules.filter((rule) => rule.knownBy === "form");
  const hints = new Map(rules.map(({ hint }) => [hint, new RegExp(hint ? `${hint}|${ODD_ESCAPE}` : "", "i")]));
  const token = (knownBy: Rule["knownBy"], value: string): string =>
    TOKEN_PREFIX[knownBy] + createHmac("sha256", key).update(value).digest("hex").slice(0, TOKEN_DIGITS);

  /** A value with a form of its own gets the token that it would get anywhere else. */
  function conceal(value: string): string {
    const byForm = forms.reduce(apply, value);
    if (ONE_MARK.test(byForm)) return byForm;
    const made = concealed.get(value) ?? token("place", value);
    concealed.set(value, made);
    return made;
  }

  function apply(text: string, rule: Rule): string {
    let [result, copied, next] = ["", 0, 0];
    let marks: [start: number, end: number][] | undefined;
    for (const { start, end, value } of rule.find(text)) {
      marks ??= Array.from(text.matchAll(MARKS), (mark) => [mark.index, mark.index + mark[0].length]);
      while (marks[next]?.[1] <= start) next++;
      const startsInMark = marks[next]?.[0] < start;
      const endsInMark = marks[next]?.[0] < end && end < marks[next][1];
      if (startsInMark || endsInMark || ONE_MARK.test(text.slice(start, end))) continue;
      result += text.slice(copied, start) + (rule.knownBy === "form" ? token("form", value) : conceal(value).trim());
      copied = end;
    }
    return copied === 0 ? text : result + text.slice(copied);
  }

  function redact(text: string, passes = MAX_PASSES): string {
    const met = new Set([...hints].filter(([, pattern]) => pattern.test(text)).map(([hint]) => hint));
    const redacted = rules.filter(({ hint }) => met.has(hint)).reduce(apply, text);
    return redacted === text || passes === 1 ? redacted : redact(redacted, passes - 1);
  }

  return {
    redact: (text) => redact(text),
    conceal,
    tokensOf: (value) => [conceal(value), token("place", value), token("form", value)],
  };
}
