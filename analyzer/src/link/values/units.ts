// Units, as the names of fields and as people write them.

import { once } from "../../common/once.ts";
import { remembered } from "../../common/remembered.ts";
import { nameWords } from "../../read/payloads.ts";
import { LANGUAGES } from "./months.ts";

export interface Unit {
  name: string;
  dimension: "money" | "time" | "calendar" | "data" | "mass" | "length" | "volume";
  /** In the dimension's smallest unit. A kilobyte has two sizes. */
  sizes: number[];
}

const DAY = 86_400_000;
const bytes = (power: number): number[] => [1000 ** power, 1024 ** power];

/** The name, which is Intl's where it has one, and other spellings. */
const TABLE: [spellings: string, Unit["dimension"], ...sizes: number[]][] = [
  ["cent pence pennies minor centimes centavos céntimos paise", "money", 1],
  ["dollar usd eur euro euros gbp chf cad aud inr brl mxn", "money", 100],
  ["millisecond ms msec millis", "time", 1],
  ["second s sec secs sek", "time", 1000],
  ["minute min mins 分钟", "time", 60_000],
  ["hour h hr hrs std", "time", 3_600_000],
  ["day tagen werktage werktagen 日間", "time", DAY],
  [
    "night nacht nächte nachten noche noches nuit nuits noite noites notte notti noce nocy ночи ночей 泊 晚 박",
    "time",
    DAY,
  ],
  ["week", "time", 7 * DAY],
  ["month monaten", "calendar", 1],
  ["year jahren", "calendar", 12],
  ["byte", "data", 1],
  ["kilobyte kb kib", "data", ...bytes(1)],
  ["megabyte mb mib", "data", ...bytes(2)],
  ["gigabyte gb gib", "data", ...bytes(3)],
  ["terabyte tb tib", "data", ...bytes(4)],
  ["milligram mg", "mass", 1],
  ["gram g", "mass", 1000],
  ["kilogram kg kilo kilos", "mass", 1e6],
  ["ounce oz", "mass", 28_349.523],
  ["lb lbs", "mass", 453_592.37],
  ["millimeter mm", "length", 1],
  ["centimeter cm", "length", 10],
  ["meter metre metres", "length", 1000],
  ["kilometer km", "length", 1e6],
  ["milliliter ml", "volume", 1],
  ["liter l litre litres", "volume", 1000],
];

const SPELLED = new Map(
  TABLE.flatMap(([spellings, dimension, ...sizes]) => {
    const [name, ...others] = spellings.split(" ");
    const unit: Unit = { name, dimension, sizes };
    return [name, `${name}s`, ...others].map((word) => [word, unit] as const);
  }),
);

export const [CENTS, WHOLE_MONEY] = ["cent", "dollar"].map((name) => SPELLED.get(name) as Unit);

const TRANSLATED = "second minute hour day week month year gram kilogram".split(" ");

const inAnyLanguage = once(() => {
  const words = LANGUAGES.flatMap((language) =>
    TRANSLATED.flatMap((name) => {
      const format = new Intl.NumberFormat(language, { style: "unit", unit: name, unitDisplay: "long" });
      const parts = [1, 2, 5].flatMap((number) => format.formatToParts(number).filter(({ type }) => type === "unit"));
      return parts.map(({ value }) => [value.toLowerCase(), SPELLED.get(name) as Unit] as const);
    }),
  );
  return new Map([...words, ...SPELLED]);
});

const WORD_AFTER = /^[ -]?(?:(?:business|working|calendar|more|full|extra) )?([\p{L}\p{M}]{1,14})/u;

/** The unit that follows a number which ends at `end`, and where that ends. */
export function unitAfter(text: string, end: number): { unit: Unit; end: number } | undefined {
  const [all = "", word] = WORD_AFTER.exec(text.slice(end, end + 26)) ?? [];
  if (word === undefined) return undefined;
  // Where words are not spaced, the unit only opens what follows.
  const spellings = word.charCodeAt(0) < 0x2e80 ? [word.toLowerCase()] : [3, 2, 1].map((to) => word.slice(0, to));
  for (const spelling of spellings) {
    const unit = SPELLED.get(spelling) ?? inAnyLanguage().get(spelling);
    if (unit) return { unit, end: end + all.length - word.length + spelling.length };
  }
  return undefined;
}

/** These name a part of a date, or a least value, as often as a unit. */
const NO_UNIT_IN_NAME = /^(?:second|minute|hour|day|night|week|month|year|min|std|l)$/;
const LENGTH_OF_TIME = /duration|time|delay|interval|length|wait|ttl/i;

/** The unit that a field's name states: `amount_cents`, `timeoutMs`, `amount_in_minor_units`. */
export const unitNamedBy = remembered((key): Unit | undefined => {
  const words = nameWords(key).filter((word) => !/^units?$/.test(word));
  const last = words.at(-1) ?? "";
  if (words.includes("per") || (words.length === 1 && last.length === 1)) return undefined;
  if (last === "minor" && !/amount|price|total|unit/i.test(key)) return undefined;
  return NO_UNIT_IN_NAME.test(last) && !(last === "min" && LENGTH_OF_TIME.test(key)) ? undefined : SPELLED.get(last);
});

const MINOR_UNITS = /\bin (?:\w+ )?cents\b|\bminor (?:currency )?units?\b|\bsmallest (?:currency )?unit\b/i;

export function speaksOfCents(text: string): boolean {
  return MINOR_UNITS.test(text);
}

/** The unit that a parameter's description states: "How long to wait, in milliseconds". */
export function unitDescribedBy(description: string): Unit | undefined {
  if (speaksOfCents(description)) return CENTS;
  const named = Array.from(description.matchAll(/(?:\bin |\bof |\()(\p{L}{2,})/giu), ([, word]) => unitNamedBy(word));
  return named.find(Boolean);
}
