import { unique } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { MONEY } from "./labels.ts";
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

/** What a sum may be made of. */
export interface Terms {
  /** Nearest first. */
  numbers: Operand[];
  /** The values of one field in the items of one list. */
  columns: Operand[][];
  /** The amounts in the instructions. The key of each is the words that follow it. */
  rates: Operand[];
  /** The lengths of lists. */
  counts: Operand[];
}

export function deriveNumber(target: string, terms: Terms): Derivation | undefined {
  const possibilities = 10 ** Math.max(significantDigits(target), 2);
  let tried = 0;
  for (const [result, expression, used] of sums(terms)) {
    // Only a result of about the right size could have been a coincidence.
    if (result > +target / 3 && result < +target * 3 && ++tried / possibilities > MAX_CHANCE) return undefined;
    if (Math.abs(result - +target) < (/\.\d\d?$/.test(target) ? 0.0051 : target.includes(".") ? 0.00051 : 1e-9)) {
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

function* sums({ numbers, columns, rates, counts }: Terms): Generator<Sum> {
  const total = (terms: Operand[]): Sum => [
    terms.reduce((sum, { text }) => sum + +text, 0),
    () => terms.map(({ text }) => text).join(" + "),
    terms,
  ];
  for (const column of columns) yield total(column);
  for (const rate of rates) {
    for (const count of counts.filter(({ key }) => rate.key.includes(key)))
      yield [+count.text * +rate.text, () => `${count.text} × ${rate.text}`, [count, rate]];
  }
  const near = numbers.slice(0, 16);
  for (const [place, a] of near.entries()) {
    if (a.key === "%") yield [+a.text / 100, () => `${a.text}%`, [a]];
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

export function deriveYear(target: string, dates: Operand[]): Derivation | undefined {
  const date = dates.find(({ text }) => text.startsWith(`${target}-`));
  return date && { expression: `the year of ${date.text}`, origins: [date.event], confidence: 0.7 };
}
