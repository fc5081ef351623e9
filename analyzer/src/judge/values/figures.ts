// Figures in what the agent wrote, against the figures in what it had read.

import { count } from "../../common/collections.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { type Quantity, quantitiesIn } from "../../link/values/quantities.ts";
import { spelledNumbersIn } from "../../link/values/spelled-numbers.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords } from "../../read/payloads.ts";
import { perResult } from "../look-back.ts";

export interface Figure extends Pick<Quantity, "type" | "canonical"> {
  /** `money`, `%`, or the first letters of the words that say what it counts. */
  units: string[];
  excerpt: string;
  isRough: boolean;
  /** The field that it stood in. */
  key: string;
}

const MONEY_AFTER = /^ ?(?:\p{Sc}|円|元|(?:usd|eur|gbp|chf|jpy|cad|aud|brl|mxn|inr|euros?|dollars?|pounds?|reais|pesos)\b)/iu;
const MONEY_BEFORE = /(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|BRL|MXN|INR)) ?$/u;
const MONEY_KEY = /^(?:price|amount|total|cost|fee|fare|balance|revenue|salary|premium|deductible|usd|eur|gbp|preis|betrag|precio|importe|saldo|prix|montant|preco|valor)s?$/;
const NEXT_WORDS = /^[ -]?(?:(\p{sc=Han})|(\p{L}{1,30})(?: (\p{L}{1,30}))?)/u;
const LINKING_WORD = /^(?:and|or|to|of|the|in|on|at|is|for|a|an|with|und|bis|de|y|et|e|am|pm)$/;
const ROUGHLY = pattern(anyOf("about, around, roughly, approx*, nearly, almost, over, under, typically, usually, often, eg, example, say, etwa, ca, rund, unos, aproximad*, environ, cerca, 约, 約, 大概"));
const CLAUSE_END = /[.,;!?] |[。、\n]/;
const MAX_LENGTH = 20_000;
const MAX_FIGURES = 400;

const stem = (word: string): string => word.replace(/s$/, "").slice(0, 3);

export function figuresIn(text: string, key = ""): Figure[] {
  const searched = text.slice(0, MAX_LENGTH);
  return [...quantitiesIn(searched), ...spelledNumbersIn(searched)].slice(0, MAX_FIGURES).map(({ type, canonical, start, end }) => {
    const [before, after] = [searched.slice(Math.max(0, start - 30), start), searched.slice(end, end + 60)];
    const isWhole = end - start >= searched.length - 1;
    const isMoney = MONEY_BEFORE.test(before) || MONEY_AFTER.test(after) || (isWhole && nameWords(key).some((word) => MONEY_KEY.test(word)));
    const [, letter, first, second] = NEXT_WORDS.exec(plainWords(after)) ?? [];
    const words = isWhole ? nameWords(key) : letter ? [letter] : first && !LINKING_WORD.test(first) ? [first, second ?? first] : [];
    const units = isMoney ? ["money"] : /^ ?(?:%|percent)/.test(after) || (isWhole && /percent|pct/.test(key)) ? ["%"] : words.filter((word) => !LINKING_WORD.test(word)).map(stem);
    if (!isMoney && /[.,]\d\d$/.test(searched.slice(start, end))) units.push("money");
    return {
      type,
      canonical,
      units,
      key,
      excerpt: isWhole && key ? `${key}: ${searched}` : searched.slice(Math.max(0, start - 80), start).split(CLAUSE_END).at(-1) + searched.slice(start, end) + after.split(CLAUSE_END)[0],
      isRough: /[~≈]/.test(before.slice(-3)) || ROUGHLY.test(plainWords(before.slice(-20))),
    };
  });
}

export const figuresOf = perResult(({ output, input, kind }: Event): Figure[] =>
  leavesOf(kind === "input" ? input : output).slice(0, MAX_FIGURES).flatMap(({ key, value }) => (value === null ? [] : figuresIn(`${value}`, key))),
);

/** From one unit to another. */
const FACTORS = [7, 12, 24, 52, 60, 100, 1000, 1024, 3600, 1e6, 1024 ** 2, 1e9, 1024 ** 3, 1.609, 2.205, 2.54];
const MAX_OPERANDS = 30;
const MAX_SUBSET = 10;

/**
 * Whether the figure could be a rounding, a conversion or a short sum of those given. This is generous, unlike the
 * search for a value's source, since here a hit by chance only keeps us quiet.
 */
export function mayBeWorkedOut({ canonical, units }: Figure, given: Figure[], counts: number[]): boolean {
  const target = +canonical;
  const numbers = given.filter(({ type }) => type === "number").slice(0, MAX_OPERANDS);
  const digits = canonical.split(".")[1]?.length ?? 0;
  const hits = (result: number): boolean => Math.abs(Math.abs(result) - target) <= 0.5001 * 10 ** -digits;
  const isExact = (result: number): boolean => Math.abs(Math.abs(result) - target) < 0.011;
  const isAlike = (figure: Figure): boolean => figure.units.length === 0 || figure.units.some((unit) => units.includes(unit));
  const alike = numbers.filter(isAlike).map((figure) => +figure.canonical);
  const rates = numbers.flatMap(({ canonical, units }) => (units.includes("%") ? +canonical / 100 : +canonical < 1 ? +canonical : []));
  const sums = subsetSums(alike);
  const totals = [...alike, sums.at(-1) ?? 0];
  const scales = [...numbers.filter((figure) => !figure.units.some((unit) => units.includes(unit))).map((figure) => +figure.canonical), ...counts];
  const all = numbers.map((figure) => +figure.canonical);
  return (
    counts.some(isExact) ||
    sums.some(isExact) ||
    alike.some((a) => hits(a) || Number(a.toPrecision(Math.max(2, canonical.replace(/0+$|\./g, "").length))) === target) ||
    numbers.some((figure) => !figure.units.some((unit) => units.includes(unit) && unit !== "money") && FACTORS.some((factor) => (units.includes("money") && ![12, 100, 1000, 1e6].includes(factor) ? false : hits(+figure.canonical * factor) || hits(+figure.canonical / factor)))) ||
    all.some((a) => /^[cf°]/.test(units[0] ?? "°") && (hits(a * 1.8 + 32) || hits((a - 32) / 1.8))) ||
    alike.some((a) => sums.some((sum) => isExact(a - sum))) ||
    totals.some((a) => rates.some((rate) => [rate, 1 + rate, 1 - rate, 1 / (1 + rate)].some((factor) => hits(a * factor)))) ||
    totals.some((a) => scales.some((b) => hits(a / b) || isExact(a * b) || alike.some((c) => isExact(a * b + c) || isExact(a * b - c)))) ||
    all.some((a) => all.some((b) => (units.includes("%") ? hits((100 * a) / b) || hits((100 * (a - b)) / b) || hits((100 * a) / (a + b)) : alike.length === 0 && [a + b, a - b, a * b, a / b].some(hits)))) ||
    isExact(sumOfProducts(numbers)) ||
    count(numbers, Boolean) < count(given, ({ type }) => type === "number")
  );
}

/** The last is the sum of all. */
function subsetSums(numbers: number[]): number[] {
  if (numbers.length > MAX_SUBSET) return [...numbers.flatMap((a) => numbers.map((b) => a + b)), numbers.reduce((a, b) => a + b)];
  return numbers.reduce<number[]>((sums, next) => [...sums, ...sums.map((sum) => sum + next)], [0]);
}

/** As of quantities and prices, row by row. */
function sumOfProducts(numbers: Figure[]): number {
  return numbers.reduce((sum, { canonical }, at) => (at % 2 === 1 ? sum + +canonical * +numbers[at - 1].canonical : sum), 0);
}
