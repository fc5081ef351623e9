import { once } from "../../common/once.ts";
import { type Event, resultOf } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import { type DayWord, dayWordsIn } from "./day-words.ts";
import { type Measure, measuresIn } from "./measures.ts";
import type { Spot } from "./mentions.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { digitsIn, type Word, wordsIn } from "./respellings.ts";
import { todayIn } from "./today.ts";

const MAX_DAYS = 20;
const MAX_MEASURES = 200;
const MAX_TEXT = 20_000;
const MAX_INSTRUCTIONS = 200_000;

/** A recent message or result. It is read in these further ways only if some value has no plain source. */
export class Given {
  private read?: Readings;

  constructor(readonly event: Event) {}

  get has(): Readings {
    this.read ??= readingsOf(this.event);
    return this.read;
  }
}

interface Readings {
  leaves(): Spot[];
  words(): Word[];
  /** All its digits in a row, the spoken ones too. */
  digits(): string;
  measures(): Measure[];
  dayWords(): (DayWord & Spot)[];
  dates(): (Quantity & Spot)[];
  /** In days since 1970, if it says which day it is. */
  today(): number | undefined;
}

function readingsOf(event: Event): Readings {
  const payload = resultOf(event) ?? (event.kind === "input" || event.kind === "world" ? event.input : undefined);
  const isShort = textOf(payload).length <= (event.role === "system" ? MAX_INSTRUCTIONS : MAX_TEXT);
  const leaves = (isShort ? leavesOf(payload) : []).map(({ path, key, value }): Spot => {
    const text = `${value ?? ""}`;
    return { event, path, key, text, start: 0, end: text.length };
  });
  const inLeaves = <T>(find: (text: string) => T[]): (T & Spot)[] =>
    leaves.flatMap((leaf) => find(leaf.text).map((found) => ({ ...leaf, ...found }))).slice(0, MAX_DAYS);
  return {
    leaves: () => leaves,
    digits: once(() => leaves.map(({ text }) => digitsIn(text)).join("")),
    words: once(() => leaves.flatMap(wordsIn)),
    measures: once(() => leaves.flatMap(measuresIn).slice(0, MAX_MEASURES)),
    // Instructions speak of days in general.
    dayWords: once(() => (event.role === "system" ? [] : inLeaves(dayWordsIn))),
    dates: once(() => inLeaves((text) => quantitiesIn(text).filter(({ type }) => type === "date"))),
    today: once(() => leaves.map(todayIn).find((day) => day !== undefined)),
  };
}
