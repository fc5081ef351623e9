import { monthOf } from "./months.ts";
import { digitValue } from "./words.ts";

/** A number or date in a text, in one spelling: `1200.5`, `2024-05-20`, or `--05-20` where it has no year. */
export interface Quantity {
  type: "number" | "date";
  canonical: string;
  start: number;
  end: number;
}

/** Arabic dates carry a mark of direction after each part. */
const DATE_SEPARATOR = String.raw`[\u200e\u200f]?[-/.]`;
const YEAR_FIRST = String.raw`(\d{4})${DATE_SEPARATOR}(\d\d?)${DATE_SEPARATOR}(\d\d?)(?!\d)(?:T[\d:.+-]+)?`;
const EAST_ASIAN_DATE = String.raw`(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日号일]`;
const YEAR_LAST = String.raw`(\d\d?)${DATE_SEPARATOR}(\d\d?)${DATE_SEPARATOR}(\d{4})(?!\d)`;
const TIME = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?`;
/** Between commas, as in a row of CSV, a comma divides numbers. */
const NUMBER = [
  /\d{1,3}(?:\.\d{3}){1,6},\d\d?(?!\d)/, // 1.200,50
  /\d{1,3}(?:[\u00a0\u202f']\d{3}){1,6}(?:[.,]\d+)?/, // 1'200.50
  /\d{1,3}(?: \d{3}){1,6}(?:,\d\d(?!\d)|(?= ?€))/, // 1 200,50
  /(?<!\w,)\d{1,3}(?:,\d{2,3}){0,6},\d{3}(?!\d|,\w)(?:\.\d+)?/, // 1,200.50 and 1,20,000
  /(?<!\w,)\d{1,18},\d\d(?![\d,.]?\d)/, // 1200,50
  /(?<!\w,)\d{1,6},\d(?= ?(?:[€%]|(?:k?[gm]|cm|l|[GM]B|h|Std|Stunden|horas|heures|[Ee]uros?)\b))/, // 2,5 kg
  /\d+(?:\.\d+){0,8}/,
]
  .map((pattern) => pattern.source)
  .join("|");
const QUANTITY = new RegExp(
  String.raw`(?<![A-Za-z\d]|\d\.)(?:${YEAR_FIRST}|${EAST_ASIAN_DATE}|${YEAR_LAST}|${TIME}|(${NUMBER}))`,
  "g",
);
export const DIGIT = /\p{Nd}/u;
const CURRENCY_CODE = /\b([A-Z]{3})(?=\d{1,18}[.,]\d)/g;
const MAX_NUMBER_LENGTH = 100;
const MONTH_AND_YEAR_AFTER =
  /^(?:st|nd|rd|th|er|\.)?[ -](?:of |de )?([\p{L}\p{M}]+)(?:[.॰]?,?[ -](?:de )?(\d{4})(?!\d))?/u;
export const MONTH_BEFORE = /(\p{L}+)\.? (?:the )?$/u;
const YEAR_AFTER = /^(?:st|nd|rd|th)?(?:,? (\d{4})(?!\d))?/;

/** Where a spelling has two readings, such as 01/02/2024, both are given. */
export function quantitiesIn(original: string): Quantity[] {
  if (!DIGIT.test(original)) return [];
  const text = withPlainDigits(original);
  const found: Quantity[] = [];
  QUANTITY.lastIndex = 0;
  for (let match = QUANTITY.exec(text); match; match = QUANTITY.exec(text)) {
    const start = match.index;
    const end = QUANTITY.lastIndex;
    const addDate = (year: string | undefined, month: number | string, day: number | string, to = end): boolean => {
      if (+month < 1 || +month > 12 || +day < 1 || +day > 31) return false;
      found.push({ type: "date", canonical: `${year ?? "-"}-${twoDigits(month)}-${twoDigits(day)}`, start, end: to });
      return true;
    };
    if (match[1]) addDate(match[1], match[2], match[3]);
    else if (match[5]) addDate(match[4], match[5], match[6]);
    else if (match[9]) {
      addDate(match[9], match[7], match[8]);
      if (match[7] !== match[8]) addDate(match[9], match[8], match[7]);
    } else if (match[10] && match[10].length <= MAX_NUMBER_LENGTH) {
      const named = match[10].length <= 2 ? namedDate(text, start, end) : undefined;
      if (named && addDate(named.year, named.month, match[10], named.end)) QUANTITY.lastIndex = named.end;
      else if (standsAsNumber(text, start, end))
        found.push({
          type: "number",
          canonical: scaled(canonicalNumber(match[10]), text.slice(end, end + 10)),
          start,
          end,
        });
    }
  }
  return found;
}

const SCALE = /^(?:[kK](?![\p{L}\d])|[千万萬億亿만]| (?:thousand|million|billion)\b)/u;
const POWERS: Record<string, number> = {
  k: 3,
  千: 3,
  thousand: 3,
  万: 4,
  萬: 4,
  만: 4,
  million: 6,
  億: 8,
  亿: 8,
  billion: 9,
};

/** `2.5k` and `3万` */
function scaled(canonical: string, after: string): string {
  const word = canonical.length < 10 ? SCALE.exec(after)?.[0].trim().toLowerCase() : undefined;
  return word ? `${Number(`${canonical}e${POWERS[word]}`)}` : canonical;
}

function withPlainDigits(text: string): string {
  const spaced = text.replace(CURRENCY_CODE, "   ");
  if (!/[\u0660-\uffff]/.test(text)) return spaced;
  return spaced
    .replaceAll("٫", ".")
    .replaceAll("٬", ",")
    .replace(/[^\P{Nd}0-9]/gu, (digit) => (digit.length === 1 ? `${digitValue(digit.charCodeAt(0))}` : digit));
}

/** "20 May 2024", "20th of May", "May 20th, 2024": the day is at `start`. */
function namedDate(
  text: string,
  start: number,
  end: number,
): { year?: string; month: number; end: number } | undefined {
  const rest = text.slice(end, end + 40);
  const after = MONTH_AND_YEAR_AFTER.exec(rest);
  const monthAfter = monthOf(after?.[1], after?.[2] !== undefined);
  if (after && monthAfter) return { year: after[2], month: monthAfter, end: end + after[0].length };
  if (text[start - 1] !== " ") return undefined;
  const month = monthOf(MONTH_BEFORE.exec(text.slice(Math.max(0, start - 18), start))?.[1]);
  const tail = YEAR_AFTER.exec(rest);
  return month && tail ? { year: tail[1], month, end: end + tail[0].length } : undefined;
}

/** Digits inside a longer token count only when they are many, as in `card_4421486`. */
function standsAsNumber(text: string, start: number, end: number): boolean {
  if (/\..*\./.test(text.slice(start, end)) && !text.slice(start, end).includes(",")) return false;
  const after = text.slice(end, end + 6);
  if (/^[A-Za-z]+\d|^[A-Za-z]{4}/.test(after)) return false;
  // The number of a line in a listing, or a terminal's code for a colour.
  if (after.startsWith("→") || text[start - 2] === "\x1b") return false;
  const joined = /[A-Za-z\d][-_]$/.test(text.slice(Math.max(0, start - 2), start)) || /^(?:_|-\d)/.test(after);
  return !joined || end - start >= 5 || (end - start === 4 && !/^(?:19|20)/.test(text.slice(start, end)));
}

const PLAIN_INTEGER = /^[1-9]\d*$/;

export function canonicalNumber(spelling: string): string {
  if (PLAIN_INTEGER.test(spelling)) return spelling;
  const decimalComma = /,\d\d?$/.test(spelling);
  const plain = decimalComma ? spelling.replace(/[^\d,]/g, "").replace(",", ".") : spelling.replace(/[^\d.]/g, "");
  const trimmed = plain.replace(/^0+(?=\d)/, "");
  return trimmed.includes(".") ? trimmed.replace(/(?<!0)0+$/, "").replace(/\.$/, "") : trimmed;
}

function twoDigits(part: number | string): string {
  return `${+part}`.padStart(2, "0");
}
