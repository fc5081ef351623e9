// Dates that follow from today's or from another, and those that should have.
import { unique } from "../../common/collections.ts";
import { type Event, hasRealTime } from "../../read/event.ts";
import { nameWords } from "../../read/payloads.ts";
import { type DayWord, dayWordsIn } from "./day-words.ts";
import type { Derivation, Operand } from "./derive.ts";
import type { Given } from "./given.ts";
import { inUnit, type Measure } from "./measures.ts";
import type { Spot } from "./mentions.ts";
import { quantitiesIn } from "./quantities.ts";
import type { Contradiction } from "./use.ts";
import { excerptOf } from "./value-edges.ts";

/** Days since 1970. */
type Day = number;

export interface Today {
  /** A span's time leaves the person's time zone open, and so may give two. */
  days: Day[];
  event?: Event;
}

/** Enough starts and spans could be made to give any date. */
const MAX_STARTS = 24;
const MAX_SPANS = 6;

const DAY = 86_400_000;
const dateOf = (day: Day): Date => new Date(day * DAY);
const spelled = (day: Day): string => dateOf(day).toISOString().slice(0, 10);
const weekdayOf = (day: Day): number => dateOf(day).getUTCDay();
const weekOf = (day: Day): number => Math.floor((day + 3) / 7);
const monthOf = (day: Day): number => dateOf(day).getUTCFullYear() * 12 + dateOf(day).getUTCMonth();

/** A date with no year is the one nearest to `near`. */
function dayOf(date: string, near: Day): Day {
  if (!date.startsWith("--")) return Date.parse(date) / DAY;
  const year = dateOf(near).getUTCFullYear();
  const days = [0, 1, -1].map((more) => Date.parse(`${year + more}${date.slice(1)}`) / DAY);
  return days.find((day) => Math.abs(day - near) <= 183) ?? NaN;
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

const UTC_TIME = /[T ](\d\d):\d\d[\d:.]*(?:Z|\+00:?00)$/;

/** A time in UTC may fall on another day where the person is. */
function localDays(day: Day, timestamp: string): Day[] {
  const hour = +(UTC_TIME.exec(timestamp.replace(/00:00:00(\.0+)?Z$/, ""))?.[1] ?? 12);
  return hour < 7 ? [day, day - 1] : hour >= 21 ? [day, day + 1] : [day];
}

/** "Next Friday" is either of two, as people differ on that. `spans` are the days in "Friday in three weeks". */
function allows({ kind, number }: DayWord, day: Day, today: Day, spans: number[]): boolean {
  const isNear = (from: Day): boolean => Math.abs(day - from) <= 14;
  switch (kind) {
    case "day":
      return day === today + number;
    case "weekday":
      return weekdayOf(day) === number && [0, ...spans].some((span) => isNear(today + span));
    case "weekend":
      return [5, 6, 0].includes(weekdayOf(day)) && isNear(today);
    case "week":
      return weekOf(day) === weekOf(today) + number;
    case "month":
      return monthOf(day) === monthOf(today) + number;
    case "month's end":
      return monthOf(day) === monthOf(today) && monthOf(day + 3) > monthOf(day);
  }
}

const daysIn = (measure: Measure): number[] =>
  inUnit(measure, { name: "day", dimension: "time", sizes: [DAY] })
    .slice(0, 1)
    .filter(Number.isInteger);

/** What a date may follow from. */
export interface DateSources {
  today?: Today;
  /** Latest first. */
  given: Given[];
  /** Grounded dates, nearest first, and the days that plain words such as "the next day" put between them. */
  dates: Operand[];
  offsets: Operand[];
}

/** `timestamp` is the whole value, where the date is part of one. */
export function deriveDate(target: string, timestamp: string, sources: DateSources): Derivation | undefined {
  return fromWords(target, timestamp, sources) ?? fromDayAlone(target, sources) ?? fromSpan(target, sources);
}

function derivation(expression: string, ...origins: (Event | undefined)[]): Derivation {
  return { expression, origins: unique(origins), confidence: 0.7 };
}

function fromWords(target: string, timestamp: string, { today, given }: DateSources): Derivation | undefined {
  if (!today) return undefined;
  const days = localDays(dayOf(target, today.days[0]), timestamp);
  for (const source of given) {
    const all = source.has.dayWords();
    const spans = all.length > 0 ? source.has.measures().flatMap(daysIn).slice(0, MAX_SPANS) : [];
    // "Friday next week" is not any day of that week.
    const hasWeekday = all.some(({ kind, isLoose }) => kind === "weekday" && !isLoose);
    for (const word of all.filter(({ kind }) => !hasWeekday || (kind !== "week" && kind !== "month"))) {
      const from = today.days.find((now) => days.some((day) => allows(word, day, now, spans)));
      if (from !== undefined)
        return derivation(
          `"${word.text.slice(word.start, word.end)}" from ${spelled(from)}`,
          source.event,
          today.event,
        );
    }
  }
  // An agent may date what it does.
  return today.event || !days.some((day) => today.days.includes(day)) ? undefined : derivation("the day of the run");
}

const DAY_AFTER = /^[^\d\n]{1,9}?(\d\d?)(?![\d:%]|[.,]\d| ?[ap]m| ?Uhr)/;
const DAY_BEFORE = /(?<![\d:.,])(\d\d?)[^\d\n]{1,9}$/;
const ORDINAL =
  /\b(\d\d?)(?:st|nd|rd|th)\b|\b(?:am|zum|el|le|dia|día) (\d\d?)(?![\d:]|\.\d)|(?<![\d月월] ?)(\d\d?) ?[日号일]/g;

/** A day whose month goes without saying: "20 to 22 October", "on the 14th". */
function fromDayAlone(target: string, { today, given }: DateSources): Derivation | undefined {
  const [number, near] = [+target.slice(-2), dayOf(target, today?.days[0] ?? 0)];
  for (const source of given) {
    for (const { canonical, text, start, end, event } of source.has.dates()) {
      const [to, from] = [target, canonical].map((date) => dayOf(date, near));
      const beside =
        to > from
          ? DAY_AFTER.exec(text.slice(end, end + 16))
          : DAY_BEFORE.exec(text.slice(Math.max(0, start - 12), start));
      if (beside && +beside[1] === number && Math.abs(to - from) < 28)
        return derivation(`day ${number}, beside ${canonical.replace(/^--/, "")}`, event);
    }
    if (!today || source.event.role !== "person" || source.has.dates().length > 0) continue;
    const ahead = dayOf(target, today.days[0]) - today.days[0];
    const days = source.has.leaves().flatMap(({ text }) => [...text.matchAll(ORDINAL)]);
    if (Math.abs(ahead) <= 31 && days.some((match) => Number(match.slice(1).find(Boolean)) === number))
      return derivation(`day ${number}, near ${spelled(today.days[0])}`, source.event, today.event);
  }
  return undefined;
}

function workingDays(from: Day, to: Day): number {
  const upTo = (day: Day): number => 5 * weekOf(day) + Math.min(5, weekdayOf(day) || 7);
  return upTo(to) - upTo(from);
}

const WORKING = /business|working|werk|hábil|ouvr|úte|lavorativ|рабоч/i;

function fromSpan(target: string, { today, given, dates, offsets }: DateSources): Derivation | undefined {
  const spans = given
    .flatMap((source) => source.has.measures())
    .filter(({ unit }) => unit.dimension === "calendar" || (unit.dimension === "time" && unit.sizes[0] >= DAY))
    .slice(0, MAX_SPANS);
  const starts = [
    ...dates.slice(0, MAX_STARTS),
    ...(today?.days ?? []).map((day) => ({ text: spelled(day), event: today?.event })),
  ];
  for (const start of starts) {
    const dated = [target, start.text].find((text) => !text.startsWith("--"));
    const near = dated ? dayOf(dated, 0) : (today?.days[0] ?? dayOf("2000-07-01", 0));
    const [to, from] = [dayOf(target, near), dayOf(start.text, near)];
    if (to === from || Number.isNaN(to - from)) continue;
    const apart = Math.abs(to - from);
    const sum = (span: string, event: Event): Derivation =>
      derivation(`${start.text.replace(/^--/, "")} ${to > from ? "+" : "-"} ${span}`, start.event, event);
    const inDays = `${apart} ${apart === 1 ? "day" : "days"}`;
    const offset = offsets.find(({ text }) => +text === apart);
    if (offset) return sum(inDays, offset.event);
    for (const span of spans) {
      const [days] = daysIn(span);
      if (days === apart) return sum(inDays, span.event);
      const words = span.text.slice(span.start, span.end);
      const isWorking = WORKING.test(span.text.slice(span.start, span.end + 12));
      // Three days from Monday may end on Wednesday, as three nights do not. Days off leave out the weekend.
      const isStay = span.event.role === "person" && span.unit.name !== "night" && !today?.days.includes(from);
      const working = workingDays(from, to);
      const counts = isStay ? [to - from + 1, working, working + 1] : isWorking ? [working] : [];
      if (to > from && counts.includes(days)) return sum(words, span.event);
      const months = span.unit.dimension === "calendar" ? span.figure * span.unit.sizes[0] : NaN;
      const isSameDay = (day: Day): boolean => dateOf(day).getUTCDate() === dateOf(from).getUTCDate();
      if ([to, to + 1].some((day) => isSameDay(day) && Math.abs(monthOf(day) - monthOf(from)) === months))
        return sum(words, span.event);
    }
  }
  return undefined;
}

/** How far from the day that was asked for a date may be, and still be meant for it. */
const NEAR_MISS = 7;

/**
 * The one day that the latest request for a day names, if `target` is near it and none of the call's `others` is it.
 * A request that names several is not read, since only its grammar tells which is which.
 */
export function missedDay(
  target: string,
  others: string[],
  { today, given }: Pick<DateSources, "today" | "given">,
): Contradiction | undefined {
  const day = dayOf(target, today?.days[0] ?? 0);
  const otherDays = others.map((other) => dayOf(other, day));
  for (const source of given.filter(({ event }) => event.role === "person")) {
    const words = source.has.dayWords().filter(({ isLoose }) => !isLoose);
    const dates = source.has.dates().filter(({ canonical }) => dayOf(canonical, day) !== today?.days[0]);
    const spans = source.has.measures().filter((measure) => daysIn(measure).length > 0);
    if (words.length + dates.length + spans.length === 0) continue;
    const says = (spot: Spot, expected: Day | undefined): Contradiction | undefined =>
      expected === undefined ||
      expected === day ||
      otherDays.includes(expected) ||
      !(Math.abs(expected - day) <= NEAR_MISS || isMiscopied(expected, day))
        ? undefined
        : { event: source.event, expected: spelled(expected), excerpt: excerptOf(spot) };
    if (spans.length > 0) {
      const from =
        otherDays.length === 1 && otherDays[0] < day
          ? otherDays[0]
          : words.length + dates.length + others.length === 0
            ? today?.days[0]
            : undefined;
      return spans.length === 1 && from !== undefined ? says(spans[0], from + daysIn(spans[0])[0]) : undefined;
    }
    if (dates.length > 0) return dates.length === 1 ? says(dates[0], dayOf(dates[0].canonical, day)) : undefined;
    const named = words.filter(({ kind }) => kind === "day" || kind === "weekday");
    if (!today || unique(named.map(({ kind, number }) => `${kind} ${number}`)).length !== 1) return undefined;
    const [word, now] = [named[0], today.days[0]];
    if (otherDays.some((other) => allows(word, other, now, []))) return undefined;
    const around = [0, -1, 1, -2, 2, -3, 3, 4, 5, 6].map((more) => day + more);
    const isMeant = (near: Day): boolean => weekdayOf(near) === word.number && (near > now || day < now);
    return says(word, word.kind === "day" ? now + word.number : around.find(isMeant));
  }
  return undefined;
}

/** The same day of another month, or the day and the month in each other's place. */
function isMiscopied(one: Day, other: Day): boolean {
  const [[, a, b], [, c, d]] = [one, other].map((day) => (Number.isNaN(day) ? [] : spelled(day).split("-")));
  return b !== undefined && d !== undefined && Math.abs(one - other) < 366 && (b === d || (a === d && b === c));
}
