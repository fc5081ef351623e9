import { unique } from "../../common/collections.ts";
import { type Event, hasRealTime } from "../../read/event.ts";
import { nameWords } from "../../read/payloads.ts";
import { DAY, type Day } from "./calendar.ts";
import { dayWordsIn } from "./day-words.ts";
import type { Given } from "./given.ts";
import type { Spot } from "./mentions.ts";
import { quantitiesIn } from "./quantities.ts";

export interface Today {
  /** A span's time leaves the person's time zone open, and so may give two. */
  days: Day[];
  event?: Event;
}

const NOW = /\b(?:current|now|date|datum|fecha|data|time)\b|現在|当前|日付|日期/i;
const CLOCK_WORD = /^(?:now|today|clock|current|date|time|datetime)$/;
const CLOCK_FILLER = /^(?:get|local|utc|iso|system|server|mcp|tool|and)$/;

function namesNow(name: string): boolean {
  const words = nameWords(name).filter((word) => !CLOCK_FILLER.test(word));
  return words.length > 0 && words.every((word) => CLOCK_WORD.test(word));
}

/** The date that a leaf gives as today's: a clock's answer, a field such as `today`, or a line that says so. */
export function todayIn({ event, key, text }: Spot): Day | undefined {
  const isClock = namesNow(event.name) || (namesNow(key) && /now|today|current/i.test(key));
  if (!isClock && event.kind !== "input") return undefined;
  const dates = quantitiesIn(text).filter(({ type, canonical }) => type === "date" && !canonical.startsWith("--"));
  const date = dates.find(({ start }) => {
    const before =
      text
        .slice(Math.max(0, start - 40), start)
        .split(/\n|\. /)
        .at(-1) ?? "";
    if (isClock || (event.role === "system" && NOW.test(before))) return true;
    return dayWordsIn(before).some(({ kind, number }) => kind === "day" && number === 0);
  });
  const day = date && Date.parse(date.canonical) / DAY;
  return Number.isNaN(day) ? undefined : day;
}

/** `given` come latest first. */
export function todayFor(user: Event, given: Given[]): Today | undefined {
  for (const source of given) {
    const day = source.has.today();
    if (day !== undefined) return { days: [day], event: source.event };
  }
  if (!hasRealTime(user)) return undefined;
  const time = Number(user.start / 1_000_000n);
  return { days: unique([0, -8, 10].map((zone) => Math.floor((time + zone * 3_600_000) / DAY))) };
}
