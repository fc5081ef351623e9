import { inUnit, type Measure } from "./measures.ts";

/** Days since 1970. */
export type Day = number;

export const DAY = 86_400_000;
export const dateOf = (day: Day): Date => new Date(day * DAY);
export const spelled = (day: Day): string => dateOf(day).toISOString().slice(0, 10);
export const weekdayOf = (day: Day): number => dateOf(day).getUTCDay();
export const weekOf = (day: Day): number => Math.floor((day + 3) / 7);
export const monthOf = (day: Day): number => dateOf(day).getUTCFullYear() * 12 + dateOf(day).getUTCMonth();

/** A date with no year is the one nearest to `near`. */
export function dayOf(date: string, near: Day): Day {
  if (!date.startsWith("--")) return Date.parse(date) / DAY;
  const year = dateOf(near).getUTCFullYear();
  const days = [0, 1, -1].map((more) => Date.parse(`${year + more}${date.slice(1)}`) / DAY);
  return days.find((day) => Math.abs(day - near) <= 183) ?? NaN;
}

/** The whole days in a span of time, if it has no part of one. */
export function daysIn(measure: Measure): number[] {
  return inUnit(measure, { name: "day", dimension: "time", sizes: [DAY] })
    .slice(0, 1)
    .filter(Number.isInteger);
}
