// Named secrets in plain text: `KEY=value`, `key: value`, `"key": "value"`, `--key value`, "the key is value".
import { type Find, percentDecoded, type Rule, unescaped } from "./rule.ts";
import { anyValue, type SecretNames } from "./secret-names.ts";

const SIGN = String.raw`(?<closing>\\{0,15}["']\]?|\*\*)?(?<sign>[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:))(?:\*\*(?= ))?[ \t]{0,20}| is:? | (?=\S))`;
const NAME_BEFORE = /(?<=(?<!\\)([\p{L}\d_.-]{1,80}))/uy;
const OPENING = /[bfr]?(\\{0,15})(["'`])/y;
/** `&`, `;` and `,` may be part of a password, so they end it only where something else clearly starts. */
const BARE = /(?:[^\s"'`\\<>&;,]|[&;,](?![\w ]{1,40}[=:]|[\s"'`\\&]|$)){1,4096}/y;
const REST_OF_LINE = /[^\r\n"'`\\]{1,8192}/y;
export const AUTH_SCHEME = /^(?:bearer|basic|token|api-?key|bot|key|negotiate) +/i;

/** `os.environ[`, `read(`, `config.key`, or the start of a list or a path. */
const EXPRESSION = [
  /^[!&*@:]?[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|->|::)[A-Za-z_$][\w$]{0,60}){0,8}[([]/,
  /^[!&*@:]?[A-Za-z_$][\w$]{0,60}(?:(?:\??\.|->|::)[A-Za-z_$]{1,40}(?:\d*(?:Private)?Key|\d)?){1,8}!?$/,
  /^[([{/]/,
];
const TYPE_OR_VARIABLE = /^(?:[A-Za-z_]+|(?:U?[Ii]nt|uint|U?INT)\d+\w*|[ui]\d\d)[.:?!]?$/;
const NAMES_A_SECRET = /(?:key|token|secret|password|passwd|pwd|pw)$/i;

export function assignments({ endings, testFor }: SecretNames): Rule {
  const start = new RegExp(`(?<ending>${endings})${SIGN}`, "gi");
  return {
    knownBy: "place",
    hint: String.raw`(?:${endings})(?:[\\"'*]|[ \t]{0,20}[:=]| is\b| (?<=--[\w-]{1,60} ))`,
    *find(text) {
      let done = 0;
      for (const match of text.matchAll(start)) {
        if (match.index < done) continue;
        const { ending, closing, sign } = match.groups as Record<string, string>;
        NAME_BEFORE.lastIndex = match.index + ending.length;
        const name = NAME_BEFORE.exec(text)?.[1] ?? ending;
        const isSecret = sign === " " && (closing || !name.startsWith("--")) ? undefined : testFor(name);
        if (!isSecret) continue;
        const from = match.index + match[0].length;
        const quoted = quotedAt(text, from);
        const found = quoted ?? bareAt(text, from, name, text[match.index + ending.length - name.length - 1]);
        if (!found) continue;
        done = found.end;
        const isLiteral = quoted || isSecret === anyValue || !readsAsCode(found.value, name, sign, text[found.end]);
        if (isLiteral && isSecret(found.value)) yield found;
      }
    },
  };
}

function quotedAt(text: string, from: number): Find | undefined {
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
  // In `input("Password: ")`, the quote closes a string.
  if (text[end] === "\n" || /^(?:[\s),;]|\+[\w. ]+\+$)/.test(text.slice(start, end))) return undefined;
  let value = text.slice(start, end);
  for (let level = escapes.length + 1; level >= 1; level /= 2) value = unescaped(value);
  return withoutScheme({ start, end, value });
}

function bareAt(text: string, from: number, name: string, before: string): Find | undefined {
  const start = from + (AUTH_SCHEME.exec(text.slice(from, from + 20))?.[0].length ?? 0);
  const pattern = /cookie$/i.test(name) ? REST_OF_LINE : BARE;
  pattern.lastIndex = start;
  const [whole] = pattern.exec(text) ?? [];
  if (!whole) return undefined;
  // What closes a sentence or a call is not part of the value.
  const value = whole.replace(/[([{]/.test(whole) ? /\.$/ : /[.:)\]}]{1,4}$/, "");
  return { start, end: start + value.length, value: before === "?" || before === "&" ? percentDecoded(value) : value };
}

function withoutScheme({ start, end, value }: Find): Find {
  const skipped = AUTH_SCHEME.exec(value)?.[0].length ?? 0;
  return { start: start + skipped, end, value: value.slice(skipped) };
}

/** Whether a value with no quotes is an expression, a type or a word of a sentence. */
function readsAsCode(value: string, name: string, sign: string, after = "\n"): boolean {
  if (value.length < 4 || EXPRESSION.some((pattern) => pattern.test(value))) return true;
  const isSetting = sign === "=" || sign === " " || (sign === ": " && name === name.toUpperCase() && after === "\n");
  if (
    !isSetting &&
    /^[A-Za-z]+(?:[-/'’][A-Za-z]+){1,4}$|^(?:[A-Za-z]+_)*(?:key|token|secret|password)_?\d$/i.test(value)
  )
    return true;
  if (!TYPE_OR_VARIABLE.test(value) || /(?:[a-z][A-Z][A-Za-z]{0,2}){4}/.test(value)) return false;
  return !isSetting || /[,)]/.test(after) || (NAMES_A_SECRET.test(value) && name !== name.toUpperCase());
}
