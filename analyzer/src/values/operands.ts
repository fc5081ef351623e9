import type { Event } from "../events/event.ts";
import { leavesOf, textOf } from "../events/payloads.ts";
import type { Operand } from "./derive.ts";
import type { Holding } from "./holdings.ts";
import { fieldAt } from "./labels.ts";
import { quantitiesIn } from "./quantities.ts";
import { isGrounded, type Use } from "./use.ts";

export interface Operands {
  numbers: Operand[];
  dates: Operand[];
  /** Spans of time, in days. */
  offsets: Operand[];
}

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

/** The quantities in something that was given to the agent. */
export function operandsGiven(event: Event): Operands {
  const operands: Operands = { numbers: [], dates: [], offsets: [] };
  const payload = event.kind === "input" ? event.input : event.output;
  if (textOf(payload).length > MAX_TEXT) return operands;
  for (const leaf of leavesOf(payload)) {
    const { value } = leaf;
    const text = typeof value === "number" ? `${Math.abs(value)}` : typeof value === "string" ? value : "";
    for (const { type, canonical, start, end } of quantitiesIn(text)) {
      const key = fieldAt(leaf.key, text, start);
      const unit = /^ ?(%|percent|days?|nights?|weeks?)/i.exec(text.slice(end, end + 9))?.[1] ?? "";
      const operand = {
        text: canonical,
        key: /^[%p]/i.test(unit) ? "%" : key,
        unit: unitAt({ ...leaf, text, start, end }),
        event,
      };
      if (type === "date") operands.dates.push(operand);
      else if (canonical !== "0" && canonical.length < 12) operands.numbers.push(operand);
      if (/^[dn]/i.test(unit) || /days|nights/i.test(key)) operands.offsets.push(operand);
      if (/^w/i.test(unit)) operands.offsets.push({ ...operand, text: `${+canonical * 7}` });
    }
    for (const [words, days] of event.role === "person" ? OFFSET_WORDS : []) {
      if (words.test(text)) operands.offsets.push({ text: `${days}`, key: "", event });
    }
  }
  if (operands.numbers.length > MAX_NUMBERS || event.role === "system") operands.numbers = [];
  return operands;
}

/** The grounded quantities that the agent has quoted. */
export function operandsQuoted(event: Event, uses: Use[]): Operands {
  const of = (type: string): Operand[] =>
    uses
      .filter((use) => use.value.type === type && isGrounded(use) && use.value.text.length < 12)
      .slice(-MAX_NUMBERS)
      .map(({ value, origin }) => ({
        text: value.text,
        key: "",
        unit: origin && unitAt(origin),
        event: origin?.event ?? event,
      }))
      .reverse();
  return { numbers: of("number"), dates: of("date"), offsets: [] };
}

function unitAt({
  path,
  key,
  text,
  start,
  end,
}: Pick<Holding, "path" | "key" | "text" | "start" | "end">): string | undefined {
  if (CURRENCY_SIGN.test(text.slice(Math.max(0, start - 2), end + 2))) return "money";
  // A list of prices by cabin is named one level above its numbers.
  const field =
    end - start === text.length
      ? path
          .split("/")
          .filter((name) => !/^\d*$/.test(name))
          .slice(-2)
      : [fieldAt("", text, start)];
  const name = field.join("/");
  if (MONEY_FIELD.test(name) && !COUNT_FIELD.test(field.at(-1) ?? key)) return "money";
  return name || undefined;
}

/** Nearest first, and each quantity from one event only. */
export function mergeOperands(all: Operands[]): Operands {
  const merge = (kind: keyof Operands): Operand[] => {
    const source = new Map<string, Operands>();
    return all.flatMap((operands) =>
      operands[kind].filter(({ text }) => {
        if (!source.has(text)) source.set(text, operands);
        return source.get(text) === operands;
      }),
    );
  };
  return { numbers: merge("numbers"), dates: merge("dates"), offsets: merge("offsets") };
}
