// Places in SQL, addresses, configuration files and browser scripts that hold a secret, with no `name=` before it.
import { blockAt } from "./assignments.ts";
import { type Find, PASSWORD_HINT, percentDecoded, type Rule } from "./rule.ts";
import { isGiven, isKeyLike, looksRandom, type SecretNames, type ValueTest } from "./secret-names.ts";
import { unlessWord } from "./tables.ts";
import { AUTH_SCHEME, behind, quotedAt, valueAt, wordAt } from "./values.ts";

type Reader = (text: string, from: number) => Find | undefined;

interface Place {
  /** With none, the hint of names serves. */
  hint?: string;
  /** Matches what stands before the value. If it has a group `name`, that must be the name of a secret. */
  lead: RegExp;
  read: Reader;
  test?: ValueTest;
  /** A word or another name may stand there as well as a value. */
  isDoubtful?: boolean;
}

/** Reads what a sticky pattern matches. */
const matching =
  (pattern: RegExp, decode = (value: string): string => value): Reader =>
  (text, start) => {
    pattern.lastIndex = start;
    const [value] = pattern.exec(text) ?? [];
    return value ? { start, end: start + value.length, value: decode(value) } : undefined;
  };
const inAddress = matching(/[\w%+/=.~-]{1,4096}/y, percentDecoded);
const restOfLine = matching(/[^\s][^\r\n]{0,4096}/y);
const yamlValue: Reader = (text, from) => quotedAt(text, from) ?? wordAt(text, from, true);

const SQL: Place[] = [
  {
    hint: "identified (?:by|with) ",
    lead: /\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY (?:PASSWORD )?|identified (?:with \w{1,40} )?by (?<=\b(?:user|grant) [^\n;]{1,200}))(?=\\{0,7}["'])/g,
    read: quotedAt,
  },
  {
    hint: "identified (?:by|with) ",
    lead: /\bIDENTIFIED BY (?![A-Z]{2,12}\b|\\{0,7}["'])/g,
    read: matching(/[\w#$]{4,128}/y),
  },
  {
    hint: PASSWORD_HINT,
    lead: /(?:\bPASSWORD ?\(?|\b(?:with|login|encrypted|(?:user|role) \S{1,60}) password |\b(?:SET PASSWORD FOR|set password for) \S{1,100} ?= ?)(?=\\{0,7}')/g,
    read: quotedAt,
  },
];

const QUERY_HINT = "=(?<=(?:sig|signature|hmac|[?&]key|[?&]code)=)";
const ADDRESSES: Place[] = [
  {
    hint: "@(?:tcp|unix)\\(",
    lead: /(?<![\w.-])[\w.-]{1,60}:(?=\S{1,200}@(?:tcp|unix)\()/g,
    read: matching(/(?!\/\/)\S{1,200}(?=@(?:tcp|unix)\()/y),
  },
  { hint: "jdbc:oracle", lead: /jdbc:oracle:\w{1,8}:\w{1,60}\//g, read: matching(/\S{1,200}(?=@)/y) },
  // A token in place of a user.
  {
    hint: String.raw`:\/\/[\w-]{16,200}[:@]`,
    lead: /https?:\/\//g,
    read: matching(/[\w-]{16,200}(?=:?@|:x-oauth-basic@)/y),
    test: isKeyLike,
  },
  {
    hint: QUERY_HINT,
    lead: /(?:[?&]|&amp;|\\u0026)(?:sig|(?:x-amz-|x-goog-|oauth_)?signature|hmac)=/gi,
    read: inAddress,
    test: looksRandom,
  },
  { hint: QUERY_HINT, lead: /[?&](?:key|code)=/g, read: inAddress, test: isKeyLike },
];

const FILES: Place[] = [
  // netrc
  {
    hint: PASSWORD_HINT,
    lead: /\b(?:machine \S{1,200}|default)\s{1,20}login \S{1,100}\s{1,20}password[ \t]{1,20}/g,
    read: yamlValue,
  },
  // pgpass
  {
    hint: String.raw`:(?:[56]43\d|\*):`,
    lead: /^[\w.*-]{1,200}:(?:[56]43\d|\*):[\w*-]{1,63}:[\w.*@-]{1,63}:/gm,
    read: restOfLine,
  },
  // A cookie jar of curl's
  {
    hint: String.raw`(?:TRUE|FALSE)(?:\t|\\{1,8}t)\d`,
    lead: /\t(?:TRUE|FALSE)\t\d{1,12}\t\S{1,200}\t/g,
    read: restOfLine,
  },
  // Lists of variables in Kubernetes and elsewhere, and pairs that were printed
  {
    lead: /\b(?:name|key)\\{0,7}["']?[:=] ?\\{0,7}["']?(?<name>[\w.-]{1,80})\\{0,7}["']?,?\s{1,40}\\{0,7}["']?value\\{0,7}["']?[:=] ?/gi,
    read: yamlValue,
  },
  // XML
  {
    lead: /<(?:\w{1,20}:)?(?<name>[\w.-]{1,80})(?: [^<>]{1,200})?>(?:<!\[CDATA\[)?/g,
    read: matching(/[^\s<][^<\n]{0,998}?(?=\]\]>|<\/)/y),
  },
  // `define("DB_PASSWORD", …)`, `setPassword(…)` and `auth=("kim", …)`
  {
    lead: /\b(?:define|set\w{0,20}|put|putenv|getenv|environ\.get|add_?[Hh]eader)\( ?["'](?<name>[\w.-]{1,80})["'], ?/g,
    read: quotedAt,
  },
  { lead: /\.(?:set|with)_?(?<name>\w{3,40})\(/g, read: quotedAt },
  {
    hint: String.raw`\((?<=(?:auth ?=? ?|login|credential)\()`,
    lead: /(?:\bauth ?= ?|(?:Basic|Digest)Auth|\.login|NetworkCredential)\(["'][^"'\n]{1,100}["'], ?/g,
    read: quotedAt,
  },
];

const PAIRS: Place[] = [
  // Headers as Python prints them
  {
    lead: /[([]b?["'](?<name>[\w.-]{1,80})["'], ?(?=b?["'][^\n"']{1,999}["'][)\]])/g,
    read: quotedAt,
    isDoubtful: true,
  },
  // A table with a name and a value in each row
  {
    lead: /\| {0,40}[*`]{0,2}(?<name>[\w .-]{0,40}\w):?[*`]{0,2} {0,40}\| {0,40}`?/g,
    read: matching(/[^\s|`]{1,999}(?=`? {0,80}\|)/y),
    isDoubtful: true,
  },
  {
    lead: /^"?(?<name>[\w.-]{1,80})"?[,;]"?/gm,
    read: matching(/[^\s,;"]{1,999}(?="?$)/my),
    isDoubtful: true,
  },
  // `npm config set //host/:_authToken …`
  {
    hint: "config(?:ure)? (?:set|-)|npm set ",
    lead: /\b(?:config(?:ure)?(?: set|(?= -))|npm set)(?: --?\w[\w=-]{0,20}){0,3} ["']?(?:\/\/[^\s"']{1,200}:)?(?<name>[\w.-]{1,80})["']? /g,
    read: valueAt,
    isDoubtful: true,
  },
];

const FIELD = String.raw`(?:pass(?:word|wd|code|phrase)|\bpwd\b)`;
const BROWSERS: Place[] = [
  {
    hint: PASSWORD_HINT,
    lead: new RegExp(
      String.raw`\.(?:fill|type)\([^,()\n]{0,100}${FIELD}[^,()\n]{0,60}, ?|${FIELD}[^\n;.]{0,60}\.(?:fill|type|send_?keys|press_?sequentially|setValue)\(`,
      "gi",
    ),
    read: quotedAt,
  },
  {
    hint: PASSWORD_HINT,
    lead: /<input (?=[^<>]{0,400}type=\\{0,7}["']?password)[^<>]{0,400}?\bvalue=/gi,
    read: quotedAt,
  },
  // An accessibility snapshot
  {
    hint: PASSWORD_HINT,
    lead: new RegExp(String.raw`textbox "[^"\n]{0,60}${FIELD}[^"\n]{0,60}"(?: \[[\w=]{1,20}\]){0,4}: `, "gi"),
    read: yamlValue,
  },
];

const PRINTED_COOKIES: Place = {
  lead: /["']: ?(?<=cookies["']? ?[:=] ?\{[^{}]{1,400})/g,
  read: quotedAt,
  test: looksRandom,
};

export function placesOf({ testFor, hint: nameHint }: SecretNames): Rule[] {
  return [...SQL, ...ADDRESSES, ...FILES, ...PAIRS, ...BROWSERS, PRINTED_COOKIES].map(
    ({ hint = nameHint, lead, read, test = isGiven, isDoubtful }) => ({
      knownBy: "place",
      hint,
      *find(text) {
        let done = 0;
        for (const { 0: passed, index, groups } of text.matchAll(lead)) {
          const named = groups?.name ? testFor(groups.name) : test;
          const isSecret = named && isDoubtful ? unlessWord(named) : named;
          const found = isSecret && index >= done ? read(text, index + passed.length) : undefined;
          if (!found) continue;
          done = found.end;
          const secret = behind(AUTH_SCHEME, found) ?? found;
          if (isSecret?.(secret.value)) yield secret;
        }
      },
    }),
  );
}

const INSERT = /\binsert into \S{1,200} ?\((?<columns>[^()]{1,900})\)\s{0,40}values\s{0,40}\(/gi;
const CELL =
  /\s{0,40}(?:N?'(?<text>(?:[^']|''){0,999})'|[\w$.?:%-]{1,80}(?:\([^()]{0,200}\))?)\s{0,40}(?:,|(?<isLast>\))(?<goesOn>,\s{0,40}\()?)/dy;

/** The cells of an INSERT whose column has a secret's name. */
export const insertedSecrets = ({ testFor }: SecretNames): Rule => ({
  knownBy: "place",
  hint: "insert into ",
  *find(text) {
    let at = 0;
    for (const insert of text.matchAll(INSERT)) {
      if (insert.index < at) continue;
      const tests = insert[1].split(",").map((name) => testFor(name.replace(/\W/g, "")));
      at = insert.index + insert[0].length;
      for (let column = 0; ; ) {
        CELL.lastIndex = at;
        const cell = CELL.exec(text);
        if (!cell) break;
        at = CELL.lastIndex;
        const [start, end] = cell.indices?.[1] ?? [0, 0];
        const value = text.slice(start, end).replaceAll("''", "'");
        if (value && tests[column]?.(value)) yield { start, end, value };
        if (cell.groups?.isLast && !cell.groups.goesOn) break;
        column = cell.groups?.isLast ? 0 : column + 1;
      }
    }
  },
});

const DOCUMENT_END = /^(?:---|- apiVersion:)/gm;
const DATA = /^(?<indent>[ \t]{0,20})(?:data|stringData):[ \t]{0,20}\r?\n/gm;
const ENTRY =
  /(?<indent>[ \t]{1,40})(?:#[^\n]{0,500}|[\w."'-]{1,253}:[ \t]{0,20}(?:[|>][+-]?\r?\n(?<block>[ \t]{1,60}))?)/y;

/** Every value in the data of a Kubernetes Secret, whatever its name. */
export const kubernetesSecrets: Rule = {
  knownBy: "place",
  hint: String.raw`kind[\\"]{0,8}: ?[\\"]{0,8}Secret`,
  *find(text) {
    if (!text.includes("kind: Secret")) return;
    let from = 0;
    for (const to of [...Array.from(text.matchAll(DOCUMENT_END), ({ index }) => index), text.length]) {
      const document = text.slice(from, to);
      if (/kind: Secret(?:List)?\s/.test(`${document}\n`))
        for (const { start, end, value } of dataIn(document)) yield { start: from + start, end: from + end, value };
      from = to;
    }
  },
};

function* dataIn(document: string): Iterable<Find> {
  let at = 0;
  for (const data of document.matchAll(DATA)) {
    if (data.index < at) continue;
    for (at = data.index + data[0].length; ; ) {
      ENTRY.lastIndex = at;
      const { indent = "", block } = ENTRY.exec(document)?.groups ?? {};
      if (indent.length <= data[1].length) break;
      const from = ENTRY.lastIndex;
      const found = block ? blockAt(document, from, block) : (quotedAt(document, from) ?? restOfLine(document, from));
      if (found && isGiven(found.value)) yield found;
      at = document.indexOf("\n", found?.end ?? from) + 1 || document.length;
    }
  }
}
