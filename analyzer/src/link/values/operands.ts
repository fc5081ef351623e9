import { append } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import { MONEY, type Operand } from "./derive.ts";
import { fieldAt } from "./labels.ts";
import { quantitiesIn } from "./quantities.ts";
import { isGrounded, type Use } from "./use.ts";

export interface Operands {
  numbers: Operand[];
  /** The values of one field in the items of one list. */
  columns: Operand[][];
  dates: Operand[];
  /** Spans of time, in days. */
  offsets: Operand[];
}

export interface GivenOperands extends Operands {
  /** By the path of the record that they stand in. */
  prices: Map<string, Operand[]>;
}

const NONE: Operands = { numbers: [], columns: [], dates: [], offsets: [] };
const MAX_DIGITS = 12;
/** From a payload with more numbers than this, only those that the agent went on to quote are likely operands. */
const MAX_NUMBERS = 24;
const MAX_TEXT = 20_000;

const MONEY_FIELD =
  /price|amount|cost|fee|fare|tax|ship|discount|balance|refund|charge|paid|payment|total|credit|tip\b/i;
const COUNT_FIELD = /percent|pct|count\b(?<!discount)|quantity|bag|seat|items$|pages?$/i;
const CURRENCY_SIGN = /\p{Sc}/u;

const OFFSET_WORDS: [RegExp, number][] = [
  [/day after tomorrow|two days/i, 2],
  [
    /tomorrow|yesterday|(?:next|following|previous|one|by a) day|day (?:after|before|later|earlier)|明天|明日|mañana|demain/i,
    1,
  ],
  [/three days/i, 3],
  [/(?:next|last|a|one) week/i, 7],
  [/two weeks|fortnight/i, 14],
];

const UNIT_AFTER = /^ ?(?:(%|percent)|(days?|nights?)|(weeks?))/i;

/** The quantities in something that was given to the agent. */
export function operandsGiven(event: Event): GivenOperands {
  const operands: GivenOperands = { ...NONE, numbers: [], dates: [], offsets: [], prices: new Map() };
  const payload = event.kind === "input" ? event.input : event.output;
  if (textOf(payload).length > MAX_TEXT) return operands;
  const columns = new Map<string, Operand[]>();
  for (const leaf of leavesOf(payload)) {
    const { path, value } = leaf;
    const text = typeof value === "number" ? `${Math.abs(value)}` : typeof value === "string" ? value : "";
    for (const { type, canonical, start, end } of quantitiesIn(text)) {
      const key = fieldAt(leaf.key, text, start);
      const [, percent, days, weeks] = UNIT_AFTER.exec(text.slice(end, end + 9)) ?? [];
      const operand = { text: canonical, key: percent ? "%" : key, unit: unitAt(path, text, start, end), event };
      if (days || /days|nights/i.test(key)) operands.offsets.push(operand);
      if (weeks) operands.offsets.push({ ...operand, text: `${+canonical * 7}` });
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

function recordAt(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

/** The same for a field in every item of one list: the path with its last place in a list left out. */
function columnAt(path: string): string | undefined {
  const names = path.split("/");
  const place = names.findLastIndex((name) => /^\d{1,3}$/.test(name));
  return place < 0 ? undefined : names.with(place, "").join("/");
}

function unitAt(path: string, text: string, start: number, end: number): string | undefined {
  if (CURRENCY_SIGN.test(text.slice(Math.max(0, start - 2), end + 2))) return MONEY;
  // A list of prices by cabin is named one level above its numbers.
  const keys = path.split("/").filter((name) => !/^\d*$/.test(name));
  const field = end - start === text.length ? keys.slice(-2) : [fieldAt("", text, start)];
  const name = field.join("/");
  return MONEY_FIELD.test(name) && !COUNT_FIELD.test(field.at(-1) ?? "") ? MONEY : name || undefined;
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
  return { numbers: merge("numbers"), columns, dates: merge("dates"), offsets: merge("offsets") };
}
