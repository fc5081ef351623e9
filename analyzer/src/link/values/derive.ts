import { unique } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { significantDigits } from "./value.ts";

/** A grounded number or date that the agent had in front of it. */
export interface Operand {
  text: string;
  /** The field that it stood in. */
  key: string;
  /** What it measures: `money`, or else the field of a result that it stood in. Undefined for a number in prose. */
  unit?: string;
  event: Event;
}

export const MONEY = "money";

export interface Derivation {
  expression: string;
  origins: Event[];
  confidence: number;
}

/**
 * Enough operands can be made to give any number, which would pass an invention off as arithmetic. So sums are
 * tried simplest first, and the search stops once a hit would be too likely by chance.
 */
const MAX_CHANCE = 0.25;
const RATE_KEY = /%|percent|pct|rate|discount|tax/i;

export function deriveNumber(target: string, operands: Operand[], columns: Operand[][]): Derivation | undefined {
  const possibilities = 10 ** Math.max(significantDigits(target), 2);
  let tried = 0;
  for (const [result, expression, used] of sums(operands, columns)) {
    // Only a result of about the right size could have been a coincidence.
    if (result > +target / 3 && result < +target * 3 && ++tried / possibilities > MAX_CHANCE) return undefined;
    if (Math.abs(result - +target) < (target.includes(".") ? 0.0051 : 1e-9)) {
      return {
        expression: expression(),
        origins: [...new Set(used.map(({ event }) => event))],
        confidence: Math.min(0.9, 1 - (2 * tried) / possibilities),
      };
    }
  }
  return undefined;
}

type Sum = [result: number, expression: () => string, operands: Operand[]];

/** `operands` come nearest first. */
function* sums(operands: Operand[], columns: Operand[][]): Generator<Sum> {
  const total = (terms: Operand[]): Sum => [
    terms.reduce((sum, { text }) => sum + +text, 0),
    () => terms.map(({ text }) => text).join(" + "),
    terms,
  ];
  for (const column of columns) yield total(column);
  const near = operands.slice(0, 16);
  for (const [place, a] of near.entries()) {
    if (a.text.includes(".")) yield [+a.text * 100, () => `${a.text} × 100`, [a]];
    else if (/cent/i.test(a.key)) yield [+a.text / 100, () => `${a.text} / 100`, [a]];
    for (const b of near.slice(0, place)) {
      const [large, small] = +a.text > +b.text ? [a, b] : [b, a];
      const [x, y] = [+large.text, +small.text];
      const isCount = Number.isInteger(y) && y <= 10;
      if (y !== 1 && !(a.unit === MONEY && b.unit === MONEY))
        yield [x * y, () => `${large.text} × ${small.text}`, [large, small]];
      if (isCount && y > 1) yield [x / y, () => `${large.text} / ${small.text}`, [large, small]];
      if (addUp([a, b]) && (!isCount || small.unit === MONEY)) {
        yield total([large, small]);
        yield [x - y, () => `${large.text} - ${small.text}`, [large, small]];
      }
      for (const [base, rate] of [
        [a, b],
        [b, a],
      ]) {
        if (!RATE_KEY.test(rate.key)) continue;
        const part = (+base.text * +rate.text) / (+rate.text < 1 ? 1 : 100);
        const percent = `${+rate.text < 1 ? +(+rate.text * 100).toFixed(4) : rate.text}%`;
        yield [part, () => `${percent} of ${base.text}`, [base, rate]];
        yield [+base.text - part, () => `${base.text} - ${percent}`, [base, rate]];
        yield [+base.text + part, () => `${base.text} + ${percent}`, [base, rate]];
      }
    }
    for (let length = 3; length <= Math.min(place + 1, 5); length++) {
      const terms = near.slice(place + 1 - length, place + 1).reverse();
      if (addUp(terms)) yield total(terms);
    }
  }
}

/** Prices are not added to seats. */
function addUp(terms: Operand[]): boolean {
  return unique(terms.map(({ unit }) => unit)).length <= 1;
}

const DAY = 86_400_000;

/** A date that is a stated number of days from a grounded one. `offsets` are the spans that the run mentions. */
export function deriveDate(target: string, dates: Operand[], offsets: Operand[]): Derivation | undefined {
  for (const date of dates) {
    const year = [target, date.text].find((text) => !text.startsWith("--"))?.slice(0, 4) ?? "2000";
    const [to, from] = [target, date.text].map((text) => Date.parse(text.replace(/^--/, `${year}-`)));
    const days = (to - from) / DAY;
    const offset = offsets.find(({ text }) => +text === Math.abs(days));
    if (!offset || days === 0) continue;
    const expression = `${date.text.replace(/^--/, "")} ${days > 0 ? "+" : "-"} ${offset.text} ${offset.text === "1" ? "day" : "days"}`;
    return { expression, origins: [...new Set([date.event, offset.event])], confidence: 0.7 };
  }
  return undefined;
}

export function deriveYear(target: string, dates: Operand[]): Derivation | undefined {
  const date = dates.find(({ text }) => text.startsWith(`${target}-`));
  return date && { expression: `the year of ${date.text}`, origins: [date.event], confidence: 0.7 };
}
