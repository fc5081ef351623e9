// A date that has no source, where the person plainly asked for another.
import { unique } from "../../common/collections.ts";
import { type Day, dayOf, daysIn, spelled, weekdayOf } from "./calendar.ts";
import { allows, type DateSources } from "./dates.ts";
import type { Given } from "./given.ts";
import type { Spot } from "./mentions.ts";
import type { Today } from "./today.ts";
import type { Contradiction } from "./use.ts";
import { excerptOf } from "./value-edges.ts";

/** How far from the day that was asked for a date may be, and still be meant for it. */
const NEAR_MISS = 7;
/** With these in its clause, a day is a bound, or is the one that is not wanted. */
const NOT_THE_DAY =
  /(?<![\p{L}'’])(?:by|before|after|until|till|since|around|except|not|no|\p{L}+n['’]t|cannot|bis|vor|nach|seit|nicht|kein\p{L}*|außer|avant|après|pas|sauf|antes|después|depois|hasta|até|não|entro|prima|dopo|non|niet|до|после|не)(?![\p{L}])|[前後后不]|まで|以外/iu;

/** `others` are the grounded dates in the same call. */
export function missedDay(
  target: string,
  others: string[],
  { today, given }: Pick<DateSources, "today" | "given">,
): Contradiction | undefined {
  const day = dayOf(target, today?.days[0] ?? 0);
  const passed = others.map((other) => dayOf(other, day));
  const request = given.find(
    ({ event, has }) =>
      event.role === "person" &&
      (has.dates().length > 0 || has.dayWords().some(({ isLoose }) => !isLoose) || has.measures().some(isSpan)),
  );
  const [spot, expected] = (request && askedFor(request, day, passed, today)) ?? [];
  if (!spot || expected === undefined || expected === day || passed.includes(expected)) return undefined;
  const isMeant = Math.abs(expected - day) <= NEAR_MISS || isMiscopied(expected, day);
  if (!isMeant || NOT_THE_DAY.test(clauseAround(spot))) return undefined;
  return { event: spot.event, expected: spelled(expected), excerpt: excerptOf(spot) };
}

const isSpan = (measure: Parameters<typeof daysIn>[0]): boolean => daysIn(measure).length > 0;

/** The one day that a request names. Of several, only its grammar would tell which is which. */
function askedFor({ has }: Given, day: Day, passed: Day[], today?: Today): [Spot, Day | undefined] | undefined {
  const now = today?.days[0];
  const words = has.dayWords().filter(({ isLoose }) => !isLoose);
  const dates = has.dates().filter(({ canonical }) => dayOf(canonical, day) !== now);
  const spans = has.measures().filter(isSpan);
  if (spans.length > 0) {
    const isFromToday = words.length + dates.length + passed.length === 0;
    const from = passed.length === 1 && passed[0] < day ? passed[0] : isFromToday ? now : undefined;
    return spans.length === 1 && from !== undefined ? [spans[0], from + daysIn(spans[0])[0]] : undefined;
  }
  if (dates.length > 0) {
    const asked = dayOf(dates[0].canonical, day);
    const isOneDay = words.every(({ kind, number }) => kind === "weekday" && number === weekdayOf(asked));
    return dates.length === 1 && isOneDay ? [dates[0], asked] : undefined;
  }
  const named = words.filter(({ kind }) => kind === "day" || kind === "weekday");
  if (now === undefined || unique(named.map(({ kind, number }) => `${kind} ${number}`)).length !== 1) return undefined;
  const [word] = named;
  if (passed.some((other) => allows(word, other, now, []))) return undefined;
  if (word.kind === "day") return [word, now + word.number];
  const around = [0, -1, 1, -2, 2, -3, 3, 4, 5, 6].map((more) => day + more);
  return [word, around.find((near) => weekdayOf(near) === word.number && (near > now || day < now))];
}

function clauseAround({ text, start, end }: Spot): string {
  const before = text.slice(Math.max(0, start - 30), start).split(/[.,;!?\n。，]/);
  return `${before.at(-1)} ${text.slice(end, end + 3).replace(/[a-z]/gi, "")}`;
}

/** The same day of another month, or the day and the month in each other's place. */
function isMiscopied(one: Day, other: Day): boolean {
  const [[, a, b], [, c, d]] = [one, other].map((day) => (Number.isNaN(day) ? [] : spelled(day).split("-")));
  return b !== undefined && d !== undefined && Math.abs(one - other) < 366 && (b === d || (a === d && b === c));
}
