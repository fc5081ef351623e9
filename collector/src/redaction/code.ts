// Whether a value with no quotes is an expression, a type or a word of a sentence, and so no secret.
import { isPath, looksGenerated } from "./looks.ts";

/** `os.environ[`, `read(`, `config.key`, or the start of a list. */
const EXPRESSION = [
  /^[!&*@:]?[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|->|::)[A-Za-z_$][\w$]{0,60}){0,8}[([<]/,
  /^[!&*@:]?[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|->|::)[A-Za-z_$]{1,40}(?:\d*(?:Private)?Key|\d)?){1,8}!?$/,
  /^[([{]/,
];
/** Has a word and ends as code does, though its other parts are as short as a password's. */
const PLAIN_CODE = /^(?=[\w.]{0,60}[a-z]{4})[\w.()[\]"',]{1,200}[()[\]]$/;
/** In a shell or an env file, nothing less than this makes a value an expression. */
const LOOKUP = /env|config|settings|secrets|args\.|self\.|[a-z][([]["')]|^[([{].{0,2}$|^[([{]["']/;
const TYPE_OR_VARIABLE = /^(?:[A-Za-z_]+|(?:U?[Ii]nt|uint|U?INT)\d\w*|[ui]\d\d)[.:?!]?$/;
const NAMES_A_SECRET = /(?:key|token|secret|password|passwd|pwd|pw)$/i;
const COMPOUND = /^[A-Za-z]+(?:[-/'’][A-Za-z]+){1,4}$|^(?:[A-Za-z]+_)*(?:key|token|secret|password)_?\d$/i;
const PROGRAMMERS_WORD =
  /_|key|token|secret|pass|pw|hash|cred|auth|crypt|str|text|char|byte|bool|value|field|input|option|object|buffer|number|unknown|default|result|invalid|incorrect|missing|changed|expired/i;

export interface Assignment {
  name: string;
  sign: string;
  /** The character after the value. */
  after: string;
  fillsLine: boolean;
}

export function readsAsCode(value: string, { name, sign, after, fillsLine }: Assignment): boolean {
  if (value.length < 4 || /^\\{0,15}["'`][),;\\]{1,8}$|^<[a-z]{1,20}$/.test(value)) return true;
  const isVariable = name === name.toUpperCase();
  // The rest of a comparison.
  if (value.startsWith("=")) return !(isVariable || fillsLine) || !looksGenerated(value);
  const isTight = sign === "=" || sign === " " || sign === ":-";
  if (isPath(value) && (!isVariable || /^\/[^/]{1,80}\/|^[~.]/.test(value))) return true;
  if (EXPRESSION.some((pattern) => pattern.test(value)))
    return (PLAIN_CODE.test(value) || !looksGenerated(value)) && (!(isVariable && isTight) || LOOKUP.test(value));
  if (looksGenerated(value) && value.length >= 12 && !value.includes("_")) return false;
  const isSetting =
    isTight ||
    (fillsLine && sign === ": " && isVariable) ||
    (fillsLine && /pass|pwd/i.test(name) && value.length >= 6 && !PROGRAMMERS_WORD.test(value));
  if (!isSetting && COMPOUND.test(value)) return true;
  if (!TYPE_OR_VARIABLE.test(value) || /(?:[a-z][A-Z][A-Za-z]{0,2}){4}/.test(value)) return false;
  return !isSetting || (/[,;)]/.test(after) && !isVariable) || (NAMES_A_SECRET.test(value) && !isVariable);
}

const OF_A_SENTENCE =
  /\b(?:an?|the|is|are|was|be|must|should|will|can|to|of|for|in|on|at|as|if|or|and|not|no|with|from|your?|this|that|new|await|see|use)\b/i;

/** Whether several words after `password:` are a passphrase. */
export function isPassphrase(words: string): boolean {
  return (
    /^[\p{L}\d!-]{2,30}(?: [\p{L}\d!-]{2,30}){2,11}$/u.test(words) &&
    !OF_A_SENTENCE.test(words) &&
    !PROGRAMMERS_WORD.test(words)
  );
}
