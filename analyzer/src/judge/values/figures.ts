// Figures in what the agent wrote, against the figures in what it had read.

import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { type Quantity, quantitiesIn } from "../../link/values/quantities.ts";
import { spelledNumbersIn } from "../../link/values/spelled-numbers.ts";
import { type Event, resultOf } from "../../read/event.ts";
import { leavesOf, nameWords, perResult } from "../../read/payloads.ts";

export interface Figure extends Pick<Quantity, "type" | "canonical"> {
  /** `money`, `%`, or the first letters of the words that say what it counts. */
  units: string[];
  excerpt: string;
  isRough: boolean;
  /** For a period: how many days its unit is. */
  days?: number;
}

const MONEY_AFTER =
  /^ ?(?:\p{Sc}|円|元|(?:usd|eur|gbp|chf|jpy|cad|aud|brl|mxn|inr|euros?|dollars?|pounds?|reais|pesos)\b)/iu;
const MONEY_BEFORE = /(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|BRL|MXN|INR)) ?$/u;
const MONEY_KEY =
  /^(?:price|amount|total|cost|fee|fare|balance|revenue|salary|premium|deductible|usd|eur|gbp|preis|betrag|precio|importe|saldo|prix|montant|preco|valor)s?$/;
const NEXT_WORDS = /^[ -]?(?:(\p{sc=Han})|(\p{L}{1,30})(?: (\p{L}{1,30}))?)/u;
const LINKING_WORD = /^(?:and|or|to|of|the|in|on|at|is|for|a|an|with|und|bis|de|y|et|e|am|pm)$/;
const ROUGHLY = pattern(
  anyOf(
    "about, around, roughly, approx*, nearly, almost, over, under, typically, usually, often, eg, example, say, etwa, ca, rund, unos, aproximad*, environ, cerca, 约, 約, 大概",
  ),
);
const CLAUSE_END = /[.,;!?] |[。、\n]/;
const MAX_LENGTH = 20_000;
const MAX_FIGURES = 400;

export const PERIOD = "period";
const DAYS_IN = new Map(
  `0.0417 hour stunde hora heure|1 day tag tage dia jour business working 日 天|7 week woche wochen semana semaine 周 週|30.4 month monat monate monaten me mese moi|365 year jahr jahre jahren ano an 年`
    .split("|")
    .map((line) => line.split(" "))
    .flatMap(([days, ...words]) => words.map((word) => [word, +days] as const)),
);
const singular = (word: string): string => word.replace(/(?<=.)s$/, "").replace(/^tagen$/, "tage");
const unitOf = (word: string): string => (DAYS_IN.has(singular(word)) ? PERIOD : singular(word).slice(0, 3));

export function figuresIn(text: string, key = ""): Figure[] {
  const searched = text.slice(0, MAX_LENGTH).replace(/(?<=(?<![\d.,:-])\d{1,3}) (?=\d{3}\b)/g, "\u00a0");
  return [
    ...quantitiesIn(searched),
    ...spelledNumbersIn(searched).filter(({ start }) => !/\d $/.test(searched.slice(Math.max(0, start - 2), start))),
  ]
    .slice(0, MAX_FIGURES)
    .map(({ type, canonical, start, end }) => {
      const [before, after] = [searched.slice(Math.max(0, start - 30), start), searched.slice(end, end + 60)];
      const isWhole = end - start >= searched.length - 1;
      const isMoney =
        MONEY_BEFORE.test(before) ||
        MONEY_AFTER.test(after) ||
        (isWhole && nameWords(key).some((word) => MONEY_KEY.test(word)));
      const [, letter, first, second] = NEXT_WORDS.exec(plainWords(after)) ?? [];
      const words = isWhole
        ? nameWords(key)
        : letter
          ? [letter]
          : first && !LINKING_WORD.test(first)
            ? [first, second ?? first]
            : [];
      const units = isMoney
        ? ["money"]
        : /^ ?(?:%|percent)/.test(after) || (isWhole && /percent|pct/.test(key))
          ? ["%"]
          : words.filter((word) => !LINKING_WORD.test(word)).map(unitOf);
      if (!isMoney && /[.,]\d\d$/.test(searched.slice(start, end))) units.push("money");
      return {
        type,
        canonical,
        units,
        days: words.map((word) => DAYS_IN.get(singular(word))).find(Boolean),
        excerpt:
          isWhole && key
            ? `${key}: ${searched}`
            : searched
                .slice(Math.max(0, start - 80), start)
                .split(CLAUSE_END)
                .at(-1) +
              searched.slice(start, end) +
              after.split(CLAUSE_END)[0],
        isRough:
          /[~≈万萬億亿]/.test(before.slice(-3) + searched.slice(start, end + 1)) ||
          ROUGHLY.test(plainWords(before.slice(-20))),
      };
    });
}

const NAMES_PLACE = /(?:^|_)(?:id|url|page|rule|section|sec|ref|doc)$/i;

export const figuresOf = perResult((event: Event): Figure[] =>
  leavesOf(event.kind === "input" ? event.input : resultOf(event))
    .slice(0, MAX_FIGURES)
    .flatMap(({ key, value }) => (value === null || NAMES_PLACE.test(key) ? [] : figuresIn(`${value}`, key))),
);
