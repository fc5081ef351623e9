// Whether a figure could have been worked out from others. This is generous, unlike the search for a value's source,
// since here a hit by chance only keeps us quiet.

import { type Figure, PERIOD } from "./figures.ts";

const FACTORS = [60, 1000, 1024, 3600, 1e6, 1024 ** 2, 1e9, 1024 ** 3, 1.609, 2.205, 2.54];
const FACTORS_BY_UNIT: Record<string, number[]> = {
  money: [100, 1000, 1e6],
  "%": [100],
  [PERIOD]: [],
};
/** Among more numbers than this, nearly any figure is some sum. */
const MAX_OPERANDS = 30;
const MAX_SUBSET = 10;

/** `counts` are the lengths of the lists that were read. */
export function mayBeWorkedOut(figure: Figure, given: Figure[], counts: number[]): boolean {
  const numbers = given.filter(({ type }) => type === "number");
  const mayBeBetweenDates = figure.units.includes(PERIOD) && numbers.length < given.length;
  if (numbers.length > MAX_OPERANDS || mayBeBetweenDates) return true;
  const decimals = figure.canonical.split(".")[1]?.length ?? 0;
  for (const [result, isRounded] of results(figure, numbers, counts)) {
    if (Math.abs(Math.abs(result) - +figure.canonical) <= (isRounded ? 0.5001 * 10 ** -decimals : 0.011)) return true;
  }
  return false;
}

type Result = [value: number, isRounded?: boolean];

const valueIn = ({ canonical }: Figure): number => +canonical;

function* results(
  { canonical, excerpt, units: [unit], days = 1 }: Figure,
  numbers: Figure[],
  counts: number[],
): Generator<Result> {
  const all = numbers.map(valueIn);
  const alike = numbers
    .filter(({ units }) => units.length === 0 || units.includes(unit))
    .map((figure) => (valueIn(figure) * (figure.days ?? days)) / days);
  const others = numbers.filter(({ units }) => !units.includes(unit)).map(valueIn);
  // Periods in different units are seldom added.
  const sums = subsetSums(unit === PERIOD ? numbers.filter((figure) => figure.days === days).map(valueIn) : alike);
  const digits = Math.min(20, Math.max(2, canonical.replace(".", "").search(/0{0,20}$/)));

  for (const value of [...counts, ...sums]) yield [value];
  for (const a of alike) {
    yield* [[a, true], [+a.toPrecision(digits)]] as Result[];
    for (const sum of sums) yield [a - sum];
    if (unit === "%") yield [100 - a];
  }
  for (const a of all) {
    for (const factor of FACTORS_BY_UNIT[unit] ?? FACTORS)
      yield* [
        [a * factor, true],
        [a / factor, a >= factor && canonical.length < 4],
      ] as Result[];
    if (/^(?:[hms]|min|sec|period)$/.test(unit) && a > 60)
      yield* [[Math.floor(a / 60)], [a % 60], [Math.floor(a / 3600)], [Math.floor(a / 60) % 60]] as Result[];
    if (/^(?:[cf]|deg|cel|fah)$/.test(unit))
      yield* [
        [a * 1.8 + 32, true],
        [(a - 32) / 1.8, true],
      ] as Result[];
    for (const b of [...all, ...counts]) {
      const pairs =
        unit === "%"
          ? [a / b, (a - b) / b, a / (a + b)].map((share) => 100 * share)
          : alike.length === 0
            ? [a + b, a - b, a * b, a / b]
            : [];
      for (const value of pairs) yield [value, true];
    }
  }
  // From a month to a year, or back.
  if (unit === "money" && /year|annu|month|jahr|monat|año|mes|\ban\b|mois|年|月/i.test(excerpt))
    for (const a of alike) yield* [[a * 12], [a / 12, true]] as Result[];
  const rates = numbers.flatMap((figure) =>
    figure.units.includes("%") ? valueIn(figure) / 100 : valueIn(figure) < 1 ? valueIn(figure) : [],
  );
  for (const total of [...alike, sums[sums.length - 1]]) {
    for (const rate of rates)
      for (const factor of [rate, 1 + rate, 1 - rate, 1 / (1 + rate)]) yield [total * factor, true];
    for (const scale of [...others, ...counts]) {
      yield [total / scale, true];
      for (const extra of [0, ...alike]) yield* [[total * scale + extra], [total * scale - extra]] as Result[];
    }
  }
  // As of quantities and prices, row by row.
  yield [all.reduce((sum, value, at) => (at % 2 === 1 ? sum + value * all[at - 1] : sum), 0)];
}

/** The last is the sum of all. */
function subsetSums(numbers: number[]): number[] {
  if (numbers.length > MAX_SUBSET)
    return [...numbers.flatMap((a) => numbers.map((b) => a + b)), numbers.reduce((a, b) => a + b)];
  const sums = [0];
  for (const next of numbers) sums.push(...sums.map((sum) => sum + next));
  return sums;
}
