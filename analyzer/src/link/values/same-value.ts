import { searchForm, TOKEN_DIGITS, TOKEN_PREFIX, WITHHELD } from "@headwater/model";
import { wordSet } from "../../common/collections.ts";
import { nameWords, type Scalar } from "../../read/payloads.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { isNegativeAt } from "./signs.ts";

const PREFIX = `(?:${Object.values(TOKEN_PREFIX).join("|")})`;
/** One value has the same digits after either prefix. */
const TOKEN = new RegExp(`${PREFIX}([\\da-f]{${TOKEN_DIGITS}})`);
const HIDDEN = new RegExp(PREFIX);
const MAX_QUANTITY_LENGTH = 60;
const CLOCK = /\d:\d\d/;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?$/;
/** In an address, a path or a decimal, every mark counts. */
const EXACTLY_SPELLED = /[@/\\]|\S\.\S/;
const SIGN_OF_CURRENCY = /\p{Sc}/u;
const MEASURES = wordSet("amount total price sum cost fee balance quantity count rate");
const IDENTIFIERS = wordSet("id ids version tag code number account ref reference sku zip pin");

/** Whether two values are the same, however each is spelled. Undefined where their spellings cannot settle it. */
export function isSameValue(one: Scalar, other: Scalar, key: string): boolean | undefined {
  const [a, b] = [spelled(one), spelled(other)];
  if (a.includes(WITHHELD) || b.includes(WITHHELD)) return undefined;
  if (a === b) return true;
  if (HIDDEN.test(a) || HIDDEN.test(b)) return hasSameTokens(a, b);
  const [x, y] = [readQuantity(a), readQuantity(b)];
  if (x?.type === "date" || y?.type === "date") return x?.type === y?.type ? isSameTime(a, b) : undefined;
  if (!x || !y) return plain(a) === plain(b) && isSameName(a, b);
  if (x.signed !== y.signed) return false;
  if (x.unit === y.unit || x.unit === "" || y.unit === "") {
    const noun = nameWords(key).at(-1) ?? "";
    if (MEASURES.has(noun) || SIGN_OF_CURRENCY.test(a + b)) return true;
    // Zeros and letters add nothing to a quantity, but they are part of an identifier.
    const isIdentifier = IDENTIFIERS.has(noun) || /^0\d/.test(x.digits) || /^0\d/.test(y.digits);
    const areTexts = typeof one === "string" && typeof other === "string";
    if (x.digits === y.digits && x.unit === y.unit) return isSameName(a, b);
    if (isIdentifier) return areTexts && x.digits !== y.digits ? false : undefined;
    return areTexts ? undefined : true;
  }
  // "$" may or may not be "USD".
  return SIGN_OF_CURRENCY.test(x.unit) === SIGN_OF_CURRENCY.test(y.unit) ? false : undefined;
}

/** Of two texts with the same letters and digits. Case tells apart keys such as `aB3x`, and may tell apart paths. */
function isSameName(a: string, b: string): boolean | undefined {
  const [x, y] = [a, b].map((text) => (text.match(/[A-Za-z\d]+/g) ?? []).filter(isOddlyCased).join(""));
  if (x !== y) return x !== "" && x.toLowerCase() === y.toLowerCase() ? false : undefined;
  if (a.includes("/")) return a.normalize() === b.normalize() || undefined;
  // 1-23 is not 12-3, though either may be 123.
  const [p, q] = [a, b].map((text) => text.match(/\d+/g) ?? []);
  return p.length !== q.length || p.join() === q.join() || undefined;
}

function isOddlyCased(word: string): boolean {
  return /[a-z]/.test(word) && /[A-Z]/.test(/\d/.test(word) ? word : word.slice(1));
}

/** Only where the texts around them are alike do two tokens stand for the same part of a value. */
function hasSameTokens(a: string, b: string): boolean | undefined {
  const [x, y] = [a.split(TOKEN), b.split(TOKEN)];
  const agree = (parity: number): boolean => x.every((piece, at) => at % 2 !== parity || plain(piece) === plain(y[at]));
  return x.length === y.length && agree(0) ? agree(1) : undefined;
}

function spelled(value: Scalar): string {
  // 0.1 + 0.2 is 0.3.
  return typeof value === "number" && !Number.isInteger(value) ? `${+value.toPrecision(15)}` : `${value ?? ""}`.trim();
}

function plain(text: string): string {
  return EXACTLY_SPELLED.test(text) ? searchForm(text) : searchForm(text).replace(/[\s_#-]/g, "");
}

interface Reading {
  type: Quantity["type"];
  signed: string;
  /** As written, with any zeros that pad them. */
  digits: string;
  unit: string;
}

/** A text that is one number or date, and what stands around it. */
function readQuantity(text: string): Reading | undefined {
  const [first, ...others] = text.length <= MAX_QUANTITY_LENGTH ? quantitiesIn(text) : [];
  if (!first || others.some(({ start }) => start !== first.start)) return undefined;
  const { type, canonical, start, end } = first;
  if (type === "number" && EXACTLY_SPELLED.test(`${text.slice(0, start)}x${text.slice(end)}`)) return undefined;
  const unit = searchForm(text.slice(0, start) + text.slice(end)).replace(/[\s_#+−-]/g, "");
  const digits = text.slice(start, end).replace(/\P{Nd}/gu, "");
  return { type, digits, signed: isNegativeAt(text, start) ? `-${canonical}` : canonical, unit };
}

function isSameTime(a: string, b: string): boolean | undefined {
  const [x, y] = [TIMESTAMP.exec(a), TIMESTAMP.exec(b)];
  const instant = ([, day, time, zone = "Z"]: RegExpExecArray): number => Date.parse(`${day}T${time}${zone}`);
  if (x && y && !x[3] === !y[3]) return instant(x) === instant(y);
  if (CLOCK.test(a) && CLOCK.test(b)) return undefined;
  // Either may leave out the year, and 01/02/2024 has two readings.
  const days = (text: string): string[] => quantitiesIn(text).map(({ canonical }) => canonical.replace(/^-/, ""));
  const isSameDay = days(a).some((day) => days(b).some((other) => day.endsWith(other) || other.endsWith(day)));
  const around = (text: string): string | undefined => readQuantity(text)?.unit;
  // A date may be part of a name, as in a file's.
  const areNames = [a, b].every((text) => !text.includes(" ") && around(text) && !CLOCK.test(text));
  return isSameDay && (!areNames || around(a) === around(b));
}
