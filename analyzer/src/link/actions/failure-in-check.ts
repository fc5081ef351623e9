import { isObject, type Json, oneLine } from "@headwater/model";
import { textOf } from "../../read/payloads.ts";

/** What test runners, compilers and linters print when they fail. A pipe may have hidden their exit code. */
const FAILING_LINE = new RegExp(
  [
    String.raw`(?<![\w.])[1-9]\d{0,5} (?:tests? |checks? |examples? )?(?:failed|failing|failures?|errors?|violations?|fehlgeschlagen|fallidas?|échecs?|falharam)\b`,
    String.raw`\b(?:failures|errors|failed|fail)[:=] ?[1-9]|^# fail [1-9]|^not ok \d`,
    String.raw`\berror (?:TS|CS)\d|^error\[E\d|:\d{1,6}:(?:\d{1,4}:)? (?:fatal )?error\b|^npm (?:ERR!|error)|^make: \*\*\*|^panic: `,
    String.raw`(?<!\b0 )\b(?:build|compilation|type check|tests?|pipeline) (?:failed|failure|error occurred)\b|\bfailed to compile|\bcould not compile`,
  ].join("|"),
  "i",
);
const VERDICT = /^\W{0,8}FAIL(?:ED|URE)?\b|[ .]FAIL(?:ED)?$|[:|] failed\b|^NOT [A-Z]{2}|^NG\b/;
/** A test that passes may have a failure in its name. */
const PASSING_LINE = /^\s{0,20}(?:[✓✔√]|ok\b|PASS)|\bPASSED\b/;
const FAILING_STATUS = /^(?:fail(?:ed|ure|ing)?|error(?:ed)?|red|broken|unhealthy|invalid)$/i;
const COLOUR = /\p{Cc}\[[\d;]{0,20}m/gu;
const READ_AT_EACH_END = 10_000;

/** As in `TypeError: x is not a function`. */
const NAMES_ERROR = /^\W{0,8}[\w.]{0,60}(?:Error|Exception): \S/;
/** It says that something failed, and neither what nor why. */
const ONLY_FAILED = /^\W{0,8}(?:[a-z]{1,20} ){0,2}(?:failed|failure|error occurred|to compile)\W{0,8}$/i;
const LINES_NEARBY = 5;

/** The lines of a check's output that tell of a failure. */
export const failingLines = (result: Json | undefined): string[] => linesOf(result).filter(isFailing);

const isFailing = (line: string): boolean =>
  (FAILING_LINE.test(line) || VERDICT.test(line.trim()) || passesInPart(line)) && !PASSING_LINE.test(line);

/** None if no word of them could tell of a failure. */
function linesOf(result: Json | undefined): string[] {
  const texts = isObject(result)
    ? Object.values(result).filter((value) => typeof value === "string")
    : [textOf(result)];
  const text = texts.join("\n");
  const ends =
    text.length > 2 * READ_AT_EACH_END ? `${text.slice(0, READ_AT_EACH_END)}\n${text.slice(-READ_AT_EACH_END)}` : text;
  if (!/fail|err|violat|^NG|not |pass|panic|compile|fehl|fal[lh]|échec/i.test(ends)) return [];
  return ends.replace(COLOUR, "").split("\n");
}

function passesInPart(line: string): boolean {
  const [, passed, all] = /\b(\d{1,6})(?: of |\/)(\d{1,6}) (?:\w{1,20} )?pass/.exec(line) ?? [];
  return +passed < +all;
}

/** What shows that a check did not pass, or undefined. */
export function failureInCheck(result: Json | undefined): string | undefined {
  const lines = linesOf(result);
  const at = lines.findIndex(isFailing);
  if (at >= 0) {
    const nearby = ONLY_FAILED.test(lines[at])
      ? lines.slice(Math.max(0, at - LINES_NEARBY), at + LINES_NEARBY + 1)
      : [];
    return oneLine(nearby.find((line) => NAMES_ERROR.test(line)) ?? lines[at], 300);
  }
  const fails = ([key, value]: [string, Json]): boolean =>
    /^(?:failed|failures|failing|errors)/i.test(key)
      ? (Array.isArray(value) ? value.length : Number(value)) > 0
      : /^(?:passed|success|ok|valid|healthy)$/i.test(key)
        ? value === false
        : /^(?:status|state|result|conclusion|outcome|verdict|gate)$/i.test(key) && FAILING_STATUS.test(textOf(value));
  return isObject(result) && Object.entries(result).some(fails) ? oneLine(textOf(result), 300) : undefined;
}
