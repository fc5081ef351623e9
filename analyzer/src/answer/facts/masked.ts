import { oneLine } from "@headwater/model";
import { isIdentifier } from "../../link/values/identifiers.ts";

const MASK = "…";
const QUOTED = /(?<![\p{L}\d])(["'`])(?:(?!\1).){1,200}\1(?![\p{L}\d])|[“「«][^”」»]{1,200}[”」»]/gu;
/** A run of characters that could spell a value. It ends where a script without spaces begins. */
const TOKEN = /[\w\p{Nd}@#$~/\\](?:[\w\p{Nd}@#$%~/\\.,:=?&+-]*[\w\p{Nd}/])?/gu;
/** A status or exit code tells one fault from another, so it is not a value. */
const BEFORE_CODE = /\b(?:http|status|code|errno|error|exit|signal)\W{0,3}$/i;
const CODE_OF_CAPITALS = /^[A-Z]{5,8}$/;

/** An error's text without what differs from one occurrence to the next. `given` is what the step was called with. */
export function masked(error: string, given: string[] = []): string {
  let text = oneLine(error, 400);
  for (const value of given.toSorted((a, b) => b.length - a.length)) {
    if (/[^\w-]/.test(value) || CODE_OF_CAPITALS.test(value)) text = text.replaceAll(value, MASK);
  }
  text = text.replace(QUOTED, MASK).replace(TOKEN, (token, at: number, whole: string) => {
    const isCode = /^\d{1,3}$/.test(token) && (BEFORE_CODE.test(whole.slice(0, at)) || (at === 0 && +token >= 400));
    return !isCode && (/\p{Nd}/u.test(token) || isIdentifier(token) || given.includes(token)) ? MASK : token;
  });
  // A list of three values is the same fault as a list of two.
  return oneLine(text.replace(/…(?:[\s,]*…)+/g, MASK), 160);
}
