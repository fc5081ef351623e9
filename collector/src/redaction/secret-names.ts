// The names under which a value is a secret, whether they name an attribute, a JSON member or a variable in text.
import { hasRandomCase, isPath, looksGenerated, looksLikePassword } from "./looks.ts";
import { isPlaceholder } from "./placeholders.ts";

/** Says whether a value under some name is a secret. */
export type ValueTest = (value: string) => boolean;

export interface SecretNames {
  /** A pattern for the end of every such name, from its telling word on. */
  endings: string;
  /** Matches such a name where a value may follow it. */
  hint: string;
  testFor(name: string): ValueTest | undefined;
}

/** The test of a configured name. It also covers all that is nested under the name. */
export const anyValue: ValueTest = (value) => value.trim() !== "";

export const isGiven: ValueTest = (value) => !isPlaceholder(value);
export const looksRandom: ValueTest = (value) =>
  value.length >= 16 &&
  /[a-z]/i.test(value) &&
  (/\d/.test(value) || looksGenerated(value)) &&
  !/\s|:\/\//.test(value) &&
  !isPath(value) &&
  isGiven(value);
/** For a name that as often holds the name of something, such as `shop-cart-2024-v2`. */
export const isKeyLike: ValueTest = (value) =>
  looksRandom(value) && (looksGenerated(value) || /^[\da-f-]{32,500}$/i.test(value));
/** Too short to be told from an id, so it counts only under a name that seldom holds one. */
const isShortKey: ValueTest = (value) =>
  /^[^\s._:-]{8,15}$/.test(value) &&
  (looksGenerated(value) || hasRandomCase(value) || [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value))) &&
  !/auth|key|token/i.test(value) &&
  !isPath(value) &&
  isGiven(value);
const isKeyOfAnyLength: ValueTest = (value) => isKeyLike(value) || isShortKey(value);
const isTokenOfAnyLength: ValueTest = (value) => looksRandom(value) || isShortKey(value);
const isCookie: ValueTest = (value) => /^[\w.-]{1,200}=[^\s;]/.test(value);
/** A test has a `pass` too, and so has a traveller. */
const isPass: ValueTest = (value) =>
  value.length >= 6 && isGiven(value) && !/\s|^[\d.%/]{1,40}$|^[a-z]{1,7}$/i.test(value);
export const isCardCode: ValueTest = (value) => /^\d{3,4}$/.test(value);
export const isIdNumber: ValueTest = (value) =>
  /^(?!\d{4}-\d\d-\d\d$)(?=(?:\D{0,9}\d){5})[A-Z\d][A-Z\d ./-]{4,24}$/i.test(value);

/** In German, Spanish, French, Portuguese, Dutch, Polish, Russian, Chinese, Japanese and Korean. */
export const FOREIGN_PASSWORD =
  "passwort|kennwort|contrase(?:n|ñ)a|mot[ _-]?de[ _-]?passe|(?<![a-z]e)senha|wachtwoord|has(?:l|ł)o|(?:п|П)ароль|" +
  "密码|密碼|パスワード|비밀번호";

/** For names in snake case. The first that fits decides. */
type Names = [name: RegExp, test?: ValueTest][];

const SECRETS: Names = [
  [/(?:^|_)(?:is|has|use|show|needs?|requires?)_[a-z]+$/],
  // These tokens mark a place, a request or a feature, and give access to nothing.
  [
    /(?:page|paging|pagination|next|continuation|cursor|sync|resume|idempotency|client|request|lease|fencing|trial)_?token$/,
  ],
  [/pass(?:word|wd|phrase)$|secret$|secret_?(?:string|binary|text)$/, isGiven],
  [new RegExp(`(?:${FOREIGN_PASSWORD})$`), (value) => isGiven(value) && looksLikePassword(value)],
  [
    /(?:^|_)(?:db|smtp|mail|redis|admin|root|user|default|auth|key|store)_pass$|(?:store|key|require|ssh|db|pg)pass$|(?:master|(?:redis|valkey)_?cli_)auth$/,
    isGiven,
  ],
  [/(?:^|_)(?:boarding|day|season|travel|bus|rail|first|second|forward|backward|render)_pass$/],
  [/(?:^|_)(?:pass|pw|passcode)$/, isPass],
  [
    /(?:api|secret|secret_?access|private|account|shared_?access|signing|encryption|master|subscription)_?key$|^headwater_(?:admin|hash|judge)_key$|signing_secrets$/,
    isGiven,
  ],
  [/(?:access|refresh|auth|api|bearer|session|security|bot|private|identity)_?token$/, isGiven],
  // The shell's PWD is a folder.
  [/(?:^|_)pwd$/, (value) => isGiven(value) && !isPath(value) && !/^\/(?:[\w.-]{1,80}\/){2}/.test(value)],
  // A business has authorizations too, such as "approved by Kim".
  [/authorization$/, (value) => isGiven(value) && /[^\p{L}\s.,]|\p{Ll}\p{Lu}/u.test(value)],
  [/(?:^|_)cookies?$/, isCookie],
  [/(?:^|_)(?:token|credentials?|access_?key|jsessionid|phpsessid|connect_sid|dockerconfigjson)$/, looksRandom],
  [/(?:^|_)(?:secrets|passwords|api_?keys|pepper)$/, isKeyLike],
  [/(?:^|_)(?:auth|openai_key)$/, isKeyOfAnyLength],
  [
    /(?:^|_)(?:admin|app|application|auth|client|consumer|deploy|hmac|jwt|licen[cs]e|role|service|ssh|tls|webhook|write)_key$/,
    isKeyLike,
  ],
];
const SECRET_WORDS =
  "pass(?:words?|wd|phrase|code)?|pwd?|secret(?:s|string|binary|text)?|keys?|token|auth(?:orization)?|cookies?|" +
  `credentials?|pepper|jsessionid|phpsessid|connect\\.sid|dockerconfigjson|${FOREIGN_PASSWORD}`;

const CARD_CODES: Names = [[/(?:^|_)(?:cv[vcn]|(?:card|security|card_verification|cv[vc])_?code)$/, isCardCode]];
const CARD_WORDS = "cv[vcn]|(?:card|security|verification)[_ .-]?code";

const NATIONAL_IDS: Names = [
  [
    /(?:^|_)(?:ssn|nino|cpf|dni|bsn|pesel|aadhaar|passport|social_(?:security|insurance)|national_(?:id|identity|insurance)|tax_?id)(?:_?(?:number|num|no))?$/,
    isIdNumber,
  ],
];
const ID_WORDS =
  "(?:ssn|nino|cpf|dni|bsn|pesel|aadhaar|passport|social[_ -]?(?:security|insurance)|" +
  "national[_ -]?(?:id|identity|insurance)|tax[_ -]?id)(?:[_ -]?(?:number|num|no))?";

export const NAMED = {
  "secret-names": { words: SECRET_WORDS, names: SECRETS },
  card: { words: CARD_WORDS, names: CARD_CODES },
  "national-ids": { words: ID_WORDS, names: NATIONAL_IDS },
};

/** These say which one of several it is, or how it is written. */
const QUALIFIERS =
  "prod|production|dev|development|staging|stage|test|qa|live|local|old|new|current|previous|primary|secondary|" +
  "backup|confirm|confirmation|value|plain|raw|b64|base64|hex|pem|data|base|v?\\d{1,3}";
const QUALIFIED = new RegExp(`(?:_(?:${QUALIFIERS})|\\d{1,3}){1,3}$`);
/** In a variable's name, any other word may follow the telling one. */
const ABOUT_A_SECRET =
  /_(?:files?|path|dir|names?|ids?|arn|ref|url|uri|endpoint|host|port|user|username|header|field|param|prefix|type|length|len|size|min|max|limit|count|policy|regex|pattern|label|hint|prompt|message|error|reset|expiry|expires|expiration|ttl|timeout|days|seconds|required|enabled|algorithm|version|env|var|store|provider|manager|backend|method|mode|format|hashers?|validators?|rounds|chars|region|location|command|cmd)(?:_|$)/;
/** A variable that ends in KEY holds a credential, unless it is one of these. */
const OPEN_KEY =
  /(?:^|_)(?:public|pub|publishable|site|gpg|cache|idempotency|dedupe?|partition|sort|primary|foreign|row|routing|object|s3|storage|project|issue|lock|run|message)_key$/;

const BEFORE_A_VALUE = String.raw`(?:[\\"'\x60*>(,;\t\r\n]|[ \t]{0,20}[:=|]| (?:(?:(?:for|of) [^\n]{1,81} )?is\b|[^\s\d]{0,60}\d| |[\w:]{1,20}=)| (?<=(?:-|ENV |set[a-z]{0,3} |require|master)[\w-]{1,60} ))`;

export function secretNames(defaults: (keyof typeof NAMED)[], configured: string[]): SecretNames | undefined {
  const own = configured.map(wordsOf);
  const known = defaults.flatMap((name) => NAMED[name].names);
  const words = [...defaults.map((name) => NAMED[name].words), ...own.map((parts) => parts.at(-1))].join("|");
  if (words === "") return undefined;
  const tellingWord = new RegExp(words, "i");
  const ownName = new RegExp(`(?:^|_)(?:${own.map((parts) => parts.join("_?")).join("|")})$`);

  function testOf(snake: string, isVariable: boolean): ValueTest | undefined {
    const fitting = known.find(([pattern]) => pattern.test(snake));
    if (!isVariable || !defaults.includes("secret-names")) return fitting?.[1];
    const test = fitting ? fitting[1] : snake.endsWith("_key") && !OPEN_KEY.test(snake) ? isKeyLike : undefined;
    return test === isKeyLike ? isKeyOfAnyLength : test === looksRandom ? isTokenOfAnyLength : test;
  }

  const endings = `(?:${words})(?:[_.-](?!count|usage)[\\w.-]{1,30}|${QUALIFIERS})?`;
  return {
    endings,
    hint: endings + BEFORE_A_VALUE,
    testFor(name) {
      // A list that was flattened leaves a number after its name.
      const tail = name.slice(-100).replace(/\.\d+$/, "");
      if (!tellingWord.test(tail) || !/[\p{L}\d]$/u.test(tail)) return undefined;
      const snake = wordsOf(tail).join("_");
      if (own.length > 0 && ownName.test(snake)) return anyValue;
      const isVariable = /^[A-Z\d_.-]{1,100}$/.test(tail);
      const test = testOf(snake, isVariable) ?? testOf(snake.replace(QUALIFIED, ""), isVariable);
      if (test || !isVariable) return test;
      const [, stem, rest] = /^(.{0,99}(?:password|passwd|secret|key|token))(_.{1,99})$/.exec(snake) ?? [];
      return stem && !ABOUT_A_SECRET.test(rest) ? testOf(stem, isVariable) : undefined;
    },
  };
}

export function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
