// Named secrets in plain text: `KEY=value`, `key: value`, `"key": "value"`, `--key value`, "the key is value".
import { isPassphrase, readsAsCode } from "./code.ts";
import { type Find, matchAt, percentDecoded, type Rule } from "./rule.ts";
import { anyValue, isCardCode, isIdNumber, type SecretNames, type ValueTest } from "./secret-names.ts";
import { AUTH_SCHEME, behind, endsLine, quotedAt, upTo, wordAt } from "./values.ts";

const SIGN = String.raw`(?<closing>\\{0,15}["']\]?|\*\*)?(?<sign>:-(?<=\$\{\w{1,80}:-)|: (?:&?str|[Ss]tring) = (?=["'])|[ \t]{0,20}(?::=|=>(?=[ "'])|=(?!={1,2} )|:(?!:))(?:\*\*(?= ))?[ \t]{0,20}|(?: (?:for|of) [\w@.-]{1,40}(?: [\w@.-]{1,40})?)? is:? |[ \t]{1,40}(?=\S))`;
const NAME_BEFORE = /(?<=(?<!\\)([\p{L}\d_.-]{1,80}))/uy;
/** Only a margin, such as a line's number or a list's dash, stands before the name. */
const LINE_START = /(?<=(?:^|\n)[ \t\d→+>-]{0,40}(?:export |set |ENV |ARG )?)/y;
const DOCKERFILE = /(?<=\b(?:ENV|setenv|setx|set) )/y;
const REST_OF_LINE = /[^\r\n]{1,200}/y;
const COOKIES = /(?:=\\{0,7}"[^\s"]{1,4096}"|[^\r\n"'`\\]){1,8192}/y;
const BLOCK = /[|>][+-]?\r?\n([ \t]{1,40})(?=\S)/y;
const ID_NUMBER = /[A-Z]{0,4} ?\d(?:[A-Z\d]|[ ./-](?=\d)){2,24}(?: [A-D]\b)?(?!\w)/y;
/** `${NAME:-default}` is read from its own name on. */
const EXPANSION = /["']?\$\{\w{1,80}:-/y;

interface Named {
  name: string;
  nameStart: number;
  sign: string;
  isSecret: ValueTest;
}

export function assignments({ endings, hint, testFor }: SecretNames): Rule {
  const start = new RegExp(`(?<ending>${endings})(?=${SIGN})`, "gi");
  return {
    knownBy: "place",
    hint,
    *find(text) {
      let done = 0;
      for (const match of text.matchAll(start)) {
        if (match.index < done) continue;
        const { ending, closing = "", sign } = match.groups as Record<string, string>;
        const nameEnd = match.index + ending.length;
        const name = ending.includes(" ") ? ending : (matchAt(NAME_BEFORE, text, nameEnd)?.[1] ?? ending);
        const isSecret = testFor(name);
        const from = nameEnd + closing.length + sign.length;
        if (!isSecret || matchAt(EXPANSION, text, from)) continue;
        const named = { name, nameStart: nameEnd - name.length, sign: sign.trim() ? sign : " ", isSecret };
        if (named.sign === " " && (closing || !spaceAssigns(text, named, from))) continue;
        const [found, isLiteral] = assignedAt(text, from, named);
        if (!found) continue;
        done = found.end;
        if (isLiteral && isSecret(found.value)) yield found;
      }
    },
  };
}

/** After an option, in a Dockerfile, and where a name and a value are all that a line holds. */
function spaceAssigns(text: string, { name, nameStart, isSecret }: Named, from: number): boolean {
  if (isSecret === isCardCode || isSecret === isIdNumber) return true;
  if (/^(?:--|-pass|-Pass|-\w{3,12}pass$|requirepass|masterauth)/.test(name))
    return text[from] !== "-" && !/^--no-|^--ask/.test(name);
  if (matchAt(DOCKERFILE, text, nameStart)) return /[A-Z_]/.test(name);
  const line = matchAt(LINE_START, text, nameStart) && matchAt(REST_OF_LINE, text, from)?.[0];
  return !!line && /^(?=\S{0,200}[A-Za-z])(?=\S{0,200}\d)\S{6,200}$/.test(line);
}

function assignedAt(text: string, from: number, named: Named): [found?: Find, isLiteral?: boolean] {
  const { name, nameStart, sign, isSecret } = named;
  const startsLine = matchAt(LINE_START, text, nameStart) !== null;
  const quoted = quotedAt(text, from);
  // A password may open with a quote.
  const isOpen = startsLine && quoted && /^["'`][^\s,;.)\]}\\]/.test(text.slice(quoted.end, quoted.end + 2));
  if (quoted && !(isOpen && sign === "=")) return [behind(AUTH_SCHEME, quoted) ?? quoted, true];
  if (isSecret === isIdNumber) return [findOf(matchAt(ID_NUMBER, text, from)), true];
  if (/cookies?$/i.test(name)) return [findOf(matchAt(COOKIES, text, from)), true];
  const block = matchAt(BLOCK, text, from);
  if (block) return [blockAt(text, from + block[0].length, block[1]), true];
  const line =
    startsLine && sign.length > 1 && /pass/i.test(name) ? findOf(matchAt(REST_OF_LINE, text, from)) : undefined;
  if (line && isPassphrase(line.value)) return [line, true];

  const word = wordAt(text, from + (AUTH_SCHEME.exec(text.slice(from, from + 20))?.[0].length ?? 0), startsLine);
  if (!word) return [];
  const before = text[nameStart - 1];
  const isInQuery = before === "?" || before === "&";
  const own = isInQuery ? upTo(/[&"'<>]/, word) : sign === ":-" ? upTo(/\}/, word) : word;
  // What closes a sentence or a call is not part of the value.
  const bare = upTo(/[([{]/.test(own.value) ? /[.,;]$/ : /[.,;:&)\]}]{1,4}$/, own);
  const after = text[bare.end] ?? "\n";
  const fillsLine = startsLine && endsLine(text, bare.end);
  const isLiteral =
    isSecret === anyValue || isSecret === isCardCode || !readsAsCode(bare.value, { name, sign, after, fillsLine });
  if (isInQuery) return [{ ...bare, value: percentDecoded(bare.value) }, isLiteral];
  return [startsLine && sign === "=" && endsLine(text, own.end) && isSecret(own.value) ? own : bare, isLiteral];
}

function findOf(match: RegExpExecArray | null): Find | undefined {
  return match ? { start: match.index, end: match.index + match[0].length, value: match[0] } : undefined;
}

/** YAML's value of several lines. */
export function blockAt(text: string, start: number, indent: string): Find {
  let end = text.indexOf("\n", start);
  while (end >= 0 && text.startsWith(indent, end + 1)) end = text.indexOf("\n", end + 1);
  const value = text.slice(start, end < 0 ? undefined : end).trimEnd();
  return { start, end: start + value.length, value };
}
