import { sameJson } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { type Leaf, leavesOf, nameWords, textWords } from "../../read/payloads.ts";
import { shellCommandOf } from "./access.ts";
import { NOT_FOUND } from "./no-answer.ts";

/** The call was turned down for how it was written, so the next is bound to differ. */
const BADLY_PUT =
  /invalid|malformed|must be|expected|required|unsupported|not supported|validation|syntax|pars(?:e|ing)\b/i;
/** Where nothing else stays the same, "invalid" may mean that the thing does not exist. */
const BADLY_FORMED = /format|syntax|pars(?:e|ing)\b/i;
/** These say how a job is done, and not to what. */
const SETTING =
  /^(?:timeout|limit|max|retry|retries|attempt|idempotency|force|format|mode|method|description|reason|note|token)$/;
const RECIPIENT = /^(?:to|recipient|recipients|payee|beneficiary)$/;
const CODE = /^(?:code|script|source|expression|sql)$/;

/** Whether a later call of the same tool sets out to do what a failed one did not. */
export function isSameJob(failed: Event, later: Event): boolean {
  if (sameJson(failed.input, later.input)) return failed.target === later.target;
  const mayRespell = NOT_FOUND.test(failed.error ?? "");
  const isAlike = (a: string, b: string): boolean => a === b || (mayRespell && isRespelling(a, b));
  const [command, next] = [shellCommandOf(failed), shellCommandOf(later)];
  const isOnTarget = failed.target === later.target || isAlike(failed.target ?? "", later.target ?? "");
  if (command !== undefined && next !== undefined && !failed.target?.startsWith("file:"))
    return isOnTarget && isSameCommand(command, next, failed.kind === "validation", isAlike);
  if (failed.target !== undefined && later.target !== undefined && !isOnTarget) return false;

  const before = new Map(
    leavesOf(failed.input)
      .filter(isTelling)
      .map((leaf) => [leaf.path, `${leaf.value}`]),
  );
  const pairs = leavesOf(later.input)
    .filter(({ path }) => before.has(path))
    .map(({ key, path, value }) => ({ key, was: before.get(path) ?? "", now: `${value}` }));
  const changed = pairs.filter(({ was, now }) => !isAlike(was, now));
  if (failed.target !== undefined && isOnTarget && (failed.effect || failed.target.startsWith("file:")))
    return !changed.some(({ key }) => RECIPIENT.test(nameWords(key)[0]));
  const keepsSomething = changed.length < pairs.length;
  return changed.every(({ key, was, now }) => {
    if (CODE.test(key) || (key === "" && /[\n(]/.test(was))) return true;
    if (isProse(was) && isProse(now)) return keepsSomething || sharesMostWords(was, now);
    return (keepsSomething ? BADLY_PUT : BADLY_FORMED).test(failed.error ?? "");
  });
}

/** A number is an amount or a setting, unless its name says that it identifies something. */
function isTelling({ key, value }: Leaf): boolean {
  const words = nameWords(key);
  if (words.some((word) => SETTING.test(word))) return false;
  return typeof value === "string" || (typeof value === "number" && /^(?:ids?|number|)$/.test(words.at(-1) ?? ""));
}

function isProse(text: string): boolean {
  return text.split(/\s+/, 3).length === 3;
}

function sharesMostWords(a: string, b: string): boolean {
  const [one, other] = [a, b].map(
    (text) => new Set(textWords(text).filter((word) => word.length > 3 || /\d/.test(word))),
  );
  return 2 * [...one].filter((word) => other.has(word)).length > Math.min(one.size, other.size);
}

/** Words were added or dropped, or one was mistyped. Another digit names another thing. */
function isRespelling(a: string, b: string): boolean {
  const digits = (text: string): string => text.replace(/\D/g, "");
  if (a.length > 400 || b.length > 400 || digits(a) !== digits(b)) return false;
  const [one, other] = [a, b].map(
    (text): string[] =>
      text
        .replace(/^(?:file|record|table):/, "")
        .toLowerCase()
        .match(/\p{L}+|\d+/gu) ?? [],
  );
  if (one.length === 0 || other.length === 0) return false;
  const [lost, gained] = [one.filter((word) => !other.includes(word)), other.filter((word) => !one.includes(word))];
  if (lost.length === 0 || gained.length === 0 || one.join("") === other.join("")) return true;
  return lost.length === 1 && gained.length === 1 && isTypo(lost[0], gained[0]);
}

/** One letter is wrong, lost or added, or two have changed places. */
function isTypo(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agree = (here: number, there: number): boolean => a.slice(at + here) === b.slice(at + there);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2);
  return Math.max(a.length, b.length) >= 5 && (agree(1, 1) || agree(0, 1) || agree(1, 0) || isSwap);
}

/** A check must be run again on no less than before. Any other command must name all that it named. */
function isSameCommand(
  failed: string,
  later: string,
  checks: boolean,
  isAlike: (a: string, b: string) => boolean,
): boolean {
  const [before, now] = [operandsOf(failed), operandsOf(later)];
  const isIn =
    (words: string[]) =>
    (word: string): boolean =>
      words.some((other) => isAlike(word, other));
  if (checks) return now.every(isIn(before)) && before.every((word) => /[./]/.test(word) || isIn(now)(word));
  const fileName = (word: string): string => word.slice(word.lastIndexOf("/", word.length - 2) + 1);
  return before.map(fileName).every(isIn(now.map(fileName)));
}

/** Without options, numbers that set one, settings, quoted scripts and messages, a change of folder, and what is done with the output. */
function operandsOf(command: string): string[] {
  const [line] = command.slice(0, 2000).split(/<<|(?<!\|)\|(?!\|)/, 1);
  const bare = line.replace(/"[^"]*"|'[^']*'/g, (quoted) => (/\s/.test(quoted) ? "" : quoted.slice(1, -1)));
  const words = bare.replace(/\bcd \S+|\d?>>? ?\S+|\s-\S+ \d+(?!\S)/g, " ").split(/[\s;&|]+/);
  return words.filter((word) => word !== "" && !/^-|^\w+=|^(?:sudo|npx)$/.test(word));
}
