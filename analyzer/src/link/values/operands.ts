import { append } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { type Event, resultOf } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import type { Operand, Terms } from "./derive.ts";
import { fieldAt, MONEY, recordAt, unitAt } from "./labels.ts";
import type { Spot } from "./mentions.ts";
import { quantitiesIn } from "./quantities.ts";
import { factorsInWords } from "./spelled-numbers.ts";
import { isGrounded, type Use } from "./use.ts";

export interface Operands extends Terms {
  dates: Operand[];
  /** The days that words such as "a day later" stand for. */
  offsets: Operand[];
}

export interface GivenOperands extends Operands {
  /** By the path of the record that they stand in. */
  prices: Map<string, Operand[]>;
}

const NONE: Operands = { numbers: [], columns: [], rates: [], counts: [], dates: [], offsets: [] };
const MAX_DIGITS = 12;
/** From a payload with more numbers than this, only those that the agent went on to quote are likely operands. */
const MAX_NUMBERS = 24;
const MAX_TEXT = 20_000;

const OFFSET_WORDS: [RegExp, number][] = [
  [
    /(?:next|following|previous) day|day (?:after|before|later|earlier)(?! tomorrow| yesterday)|lendemain|翌日|第二天/i,
    1,
  ],
  [/(?:next|last|following) week/i, 7],
  [/fortnight/i, 14],
];

const PERCENT_AFTER = /^ ?(?:%|percent)/i;
const ITEM_OF_LIST = /\/([a-z_]{4,}?)s?\/(\d\d?)(?:\/|$)/i;

/** The quantities in something that was given to the agent. */
export function operandsGiven(event: Event): GivenOperands {
  const operands: GivenOperands = { ...NONE, numbers: [], rates: [], dates: [], offsets: [], prices: new Map() };
  const payload = event.kind === "input" ? event.input : resultOf(event);
  if (textOf(payload).length > MAX_TEXT) return operands;
  const columns = new Map<string, Operand[]>();
  const lengths = new Map<string, number>();
  for (const leaf of leavesOf(payload)) {
    const { path, value } = leaf;
    const [, list, place] = ITEM_OF_LIST.exec(path) ?? [];
    if (+place > 0) lengths.set(list.toLowerCase(), +place + 1);
    const text = typeof value === "number" ? `${Math.abs(value)}` : typeof value === "string" ? value : "";
    for (const { type, canonical, start, end } of [
      ...quantitiesIn(text),
      ...(event.role === "person" ? factorsInWords(text) : []),
    ]) {
      const key = fieldAt(leaf.key, text, start);
      const percent = PERCENT_AFTER.test(text.slice(end, end + 9));
      const operand = { text: canonical, key: percent ? "%" : key, unit: unitAt(path, text, start, end), event };
      if (/days|nights/i.test(key)) operands.offsets.push(operand);
      if (event.role === "system" && operand.unit === MONEY)
        operands.rates.push({
          ...operand,
          key: text
            .slice(end, end + 50)
            .split(/[.,\n]/)[0]
            .toLowerCase(),
        });
      if (type === "date") operands.dates.push(operand);
      else if (canonical !== "0" && canonical.length < MAX_DIGITS) {
        operands.numbers.push(operand);
        if (operand.unit === MONEY) append(operands.prices, recordAt(path), operand);
        const column = columnAt(path);
        if (column && end - start === text.length) append(columns, column, operand);
      }
    }
    for (const [words, days] of event.role === "person" ? OFFSET_WORDS : []) {
      if (words.test(text)) operands.offsets.push({ text: `${days}`, key: "", event });
    }
  }
  operands.counts = [...lengths].map(([key, length]) => ({ text: `${length}`, key, event }));
  const tooMany = operands.numbers.length > MAX_NUMBERS || event.role === "system";
  operands.columns = [...columns.values()].filter(
    (column) => column.length > 1 && (!tooMany || column[0].unit === MONEY),
  );
  return tooMany ? { ...operands, numbers: [] } : operands;
}

/** The quantities that the agent has quoted from what it was given. */
export function operandsQuoted(event: Event, uses: Use[]): Operands {
  const wasGiven = ({ grounding, ledgers }: Use): boolean =>
    grounding === "trivial" && ledgers.some(({ holdings }) => holdings.some(({ how }) => how === "given"));
  const of = (type: string): Operand[] =>
    uses
      .filter(
        (use) => use.value.type === type && use.value.text.length < MAX_DIGITS && (isGrounded(use) || wasGiven(use)),
      )
      .slice(-MAX_NUMBERS)
      .map(({ value, origin }) => ({
        text: value.text,
        key: "",
        unit: origin && unitAt(origin.path, origin.text, origin.start, origin.end),
        event: origin?.event ?? event,
      }))
      .reverse();
  return { ...NONE, numbers: of("number"), dates: of("date") };
}

const COUNT_IN_TEXT = /(?<![\w.,:/-]|^|\n *)[2-9](?![\w:/-]|[.,]\d)/g;

/** The small counts that a text states just before a figure. They are too plain to be traced themselves. */
export function operandsBefore({ event, text, start }: Spot): Operands {
  const counts = text.slice(Math.max(0, start - 80), start).match(COUNT_IN_TEXT) ?? [];
  return { ...NONE, numbers: counts.slice(-1).map((text) => ({ text, key: "", event })) };
}

/** The prices in the records whose ids a step used, which the agent had in mind though it quoted none. */
export function operandsBeside(uses: Use[], given: (source: Event) => GivenOperands): Operands {
  const numbers = uses
    .slice(0, MAX_NUMBERS)
    .flatMap(({ whole, origin }) =>
      whole && origin?.how === "given" && origin.path
        ? (given(origin.event).prices.get(recordAt(origin.path)) ?? [])
        : [],
    );
  return { ...NONE, numbers: unique(numbers) };
}

/** The same for a field in every item of one list: the path with its last place in a list left out. */
function columnAt(path: string): string | undefined {
  const names = path.split("/");
  const place = names.findLastIndex((name) => /^\d{1,3}$/.test(name));
  return place < 0 ? undefined : names.with(place, "").join("/");
}

/** Nearest first, and each quantity from one event only. */
export function mergeOperands(all: Operands[]): Operands {
  const merge = (kind: "numbers" | "dates" | "offsets"): Operand[] => {
    const source = new Map<string, Operands>();
    return all.flatMap((operands) =>
      operands[kind].filter(({ text }) => {
        if (!source.has(text)) source.set(text, operands);
        return source.get(text) === operands;
      }),
    );
  };
  const columns = unique(all.flatMap((operands) => operands.columns));
  const [rates, counts] = [all.flatMap(({ rates }) => rates), all.flatMap(({ counts }) => counts)];
  return { numbers: merge("numbers"), columns, rates, counts, dates: merge("dates"), offsets: merge("offsets") };
}
