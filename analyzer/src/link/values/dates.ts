// Dates that follow from today's, or from another.
import { unique } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { type Day, dateOf, dayOf, daysIn, monthOf, spelled, weekdayOf, weekOf } from "./calendar.ts";
import type { DayWord } from "./day-words.ts";
import type { Derivation, Operand } from "./derive.ts";
import type { Given } from "./given.ts";
import { monthOf as monthNamed } from "./months.ts";
import type { Today } from "./today.ts";

/** Enough starts and spans could be made to give any date. */
const MAX_STARTS = 24;
const MAX_SPANS = 6;

const UTC_TIME = /[T ](\d\d):\d\d[\d:.]*(?:Z|\+00:?00)$/;

/** A time in UTC may fall on another day where the person is. */
function localDays(day: Day, timestamp: string): Day[] {
  const hour = +(UTC_TIME.exec(timestamp.replace(/00:00:00(\.0+)?Z$/, ""))?.[1] ?? 12);
  return hour < 7 ? [day, day - 1] : hour >= 21 ? [day, day + 1] : [day];
}

/** "Next Friday" is either of two, as people differ on that. `spans` are the days in "Friday in three weeks". */
export function allows({ kind, number }: DayWord, day: Day, today: Day, spans: number[]): boolean {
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
  return (
    fromWords(target, timestamp, sources) ??
    fromDayAlone(target, sources) ??
    fromSpan(target, sources) ??
    fromMonthAlone(target, sources)
  );
}

function derivation(expression: string, ...origins: (Event | undefined)[]): Derivation {
  return { expression, origins: unique(origins), confidence: 0.7 };
}

const DEADLINE = /(?:\b(?:by|before|bis|vor|avant|antes del?|entro)|до) (?:\p{L}+ )?$/iu;
const WEEK = [0, 1, 2, 3, 4, 5, 6];

function fromWords(target: string, timestamp: string, { today, given }: DateSources): Derivation | undefined {
  if (!today) return undefined;
  const days = localDays(dayOf(target, today.days[0]), timestamp);
  for (const source of given) {
    const all = source.has.dayWords();
    const spans = all.length > 0 ? source.has.measures().flatMap(daysIn).slice(0, MAX_SPANS) : [];
    // "Friday next week" is not any day of that week.
    const hasWeekday = all.some(({ kind, isLoose }) => kind === "weekday" && !isLoose);
    for (const word of all.filter(({ kind }) => !hasWeekday || (kind !== "week" && kind !== "month"))) {
      const isDeadline = DEADLINE.test(word.text.slice(Math.max(0, word.start - 16), word.start));
      const fits = (day: Day, now: Day): boolean =>
        (isDeadline && day >= now ? WEEK : [0]).some(
          (more) => allows(word, day + more, now, spans) && (more === 0 || day + more - now <= 7),
        );
      const from = today.days.find((now) => days.some((day) => fits(day, now)));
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

/** What "tomorrow" and "Friday" stand for in "a week from tomorrow" and "the day before Friday". */
function daysNamed(given: Given[], today?: Today): Pick<Operand, "text" | "event">[] {
  if (!today) return [];
  const [now] = today.days;
  const words = given.flatMap(({ event, has }) => (event.role === "person" ? has.dayWords() : []));
  return words.flatMap(({ kind, number, isLoose, event }) => {
    const ahead = kind === "day" ? number : (number - weekdayOf(now) + 7) % 7 || 7;
    return isLoose || (kind !== "day" && kind !== "weekday") ? [] : { text: spelled(now + ahead), event };
  });
}

/** "For the month of April", "the first Monday in May". */
function fromMonthAlone(target: string, { today, given }: DateSources): Derivation | undefined {
  const day = dayOf(target, today?.days[0] ?? 0);
  for (const { event, has } of given) {
    if (event.role !== "person" || has.dates().length > 0) continue;
    const weekdays = has.dayWords().filter(({ kind, isLoose }) => kind === "weekday" && !isLoose);
    const isBound = dateOf(day).getUTCDate() === 1 || monthOf(day + 1) > monthOf(day);
    if (weekdays.length > 0 ? !weekdays.some(({ number }) => number === weekdayOf(day)) : !isBound) continue;
    const words = has.leaves().flatMap(({ text }) => text.match(/(?<= )(?!may )\p{L}{3,}/gu) ?? []);
    const month = words.find((word) => monthNamed(word) === dateOf(day).getUTCMonth() + 1);
    if (month) return derivation(`a day in "${month}"`, event);
  }
  return undefined;
}

const WORKING = /business|working|werk|hábil|ouvr|úte|lavorativ|рабоч/i;

function fromSpan(target: string, { today, given, dates, offsets }: DateSources): Derivation | undefined {
  const spans = given
    .flatMap((source) => source.has.measures())
    .filter((span) => span.unit.dimension === "calendar" || daysIn(span).length > 0)
    .slice(0, MAX_SPANS);
  const starts = [
    ...dates.slice(0, MAX_STARTS),
    ...(today?.days ?? []).map((day) => ({ text: spelled(day), event: today?.event })),
    ...daysNamed(given, today).slice(0, MAX_SPANS),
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
