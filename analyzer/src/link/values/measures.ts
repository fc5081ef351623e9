// Figures with units: those that the agent was given, and whether an argument converts one rightly.
import { hasCurrency, MONEY, unitAt } from "./labels.ts";
import type { Spot } from "./mentions.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { countsInWords } from "./spelled-numbers.ts";
import { type Unit, unitAfter, unitNamedBy, WHOLE_MONEY } from "./units.ts";
import { significantDigits } from "./value.ts";

export interface Measure extends Spot {
  figure: number;
  unit: Unit;
  /** A whole number in a field such as `price`, which may be in cents after all, or money that has no cents. */
  isGuess: boolean;
}

const NO_CENTS = /[¥￥円₩₫]|yen|JPY|KRW/i;
const JOINED = /^,? ?(?:\p{L}{1,3} )?$/u;

/** The measures in one leaf of a payload. */
export function measuresIn(leaf: Spot): Measure[] {
  const { text, path, key, event } = leaf;
  const quantities: Quantity[] = [...quantitiesIn(text), ...(event.role === "person" ? countsInWords(text) : [])];
  const measures: Measure[] = [];
  for (const { type, canonical, start, end } of quantities.sort((a, b) => a.start - b.start)) {
    if (type === "date" || canonical === "0") continue;
    const after = unitAfter(text, end);
    const named = end - start === text.length ? unitNamedBy(key) : undefined;
    const stated = after?.unit ?? named ?? (hasCurrency(text, start, end) ? WHOLE_MONEY : undefined);
    const unit = stated ?? (unitAt(path, text, start, end) === MONEY ? WHOLE_MONEY : undefined);
    if (!unit) continue;
    const isGuess = stated
      ? unit === WHOLE_MONEY && NO_CENTS.test(text.slice(Math.max(0, start - 4), end + 4))
      : !canonical.includes(".");
    const [last, measure] = [
      measures.at(-1),
      { ...leaf, start, end: after?.end ?? end, figure: +canonical, unit, isGuess },
    ];
    measures.push(measure);
    // "1 hour and 30 minutes" is one measure too.
    const ratio = last?.unit.dimension === unit.dimension ? last.unit.sizes[0] / unit.sizes[0] : 0;
    if (last && ratio > 1 && JOINED.test(text.slice(last.end, start)))
      measures.push({ ...measure, start: last.start, figure: last.figure * ratio + measure.figure });
  }
  return measures;
}

/** What a measure comes to in another unit. */
export function inUnit({ figure, unit }: Pick<Measure, "figure" | "unit">, wanted: Unit): number[] {
  if (unit.dimension !== wanted.dimension) return [];
  const factors = [0, -1].map((at) => (unit.sizes.at(at) ?? 1) / (wanted.sizes.at(at) ?? 1));
  return factors.map((factor) => +(figure * factor).toPrecision(12));
}

/** A conversion between systems of units is rounded. */
export function convertsTo(measure: Measure, number: number, unit: Unit): boolean {
  const isRounded = (exact: number): boolean => exact >= 20 && Math.abs(exact - number) < 1 && !Number.isInteger(exact);
  return inUnit(measure, unit).some((exact) => Math.abs(exact - number) < 0.005 || isRounded(exact));
}

/** Whether a number is the measure but for its scale: not converted, or converted by a wrong factor. */
export function isMisscaled(measure: Measure, number: number, unit: Unit): boolean {
  const [expected] = inUnit(measure, unit);
  if (expected === undefined || measure.isGuess) return false;
  const isTelling = significantDigits(`${measure.figure}`) >= 3;
  // One is as often an article: "wait a second".
  if (measure.figure === number) return number !== 1;
  if (measure.event.role !== "person" && !isTelling) return false;
  const factors = [100, 1000, ...(unit.dimension === "time" ? [60] : []), ...(isTelling ? [10] : [])];
  const ratio = Math.max(number / expected, expected / number);
  return factors.some((factor) => Math.abs(ratio / factor - 1) < 1e-9);
}
