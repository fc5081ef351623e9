import { InputError } from "./errors.ts";
import { oneLine } from "./text.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const AGO = /^(\d+(?:\.\d+)?) ?(s|sec|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?$/;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,9}))?)? ?(z|utc|[+-]\d\d:?\d\d)?)?$/;

/** The zone of a date or time that names none. */
type Zone = "utc" | "local";

export interface TypedRange {
  since?: string;
  until?: string;
}

/**
 * `[since, until)` in nanoseconds, from times as people type them: `2h` or `3 days ago` before `nowMs`, `now`, a date,
 * or ISO 8601. Where `since` lies in the very day, minute or second that `until` names, the range runs to the end of that.
 */
export function timeRange(typed: TypedRange, nowMs: number, zone: Zone = "utc"): { since?: bigint; until?: bigint } {
  const [from, to] = [typed.since, typed.until].map((text) =>
    text === undefined ? undefined : periodOf(text, nowMs, zone),
  );
  if (!from || !to || from.start < to.start) return { since: from?.start, until: to?.start };
  if (from.start >= to.end)
    throw new InputError('"since" is later than "until". A time such as 2h counts back from now.');
  return { since: from.start, until: to.end };
}

/** Whether the time counts back from now. */
export const isRelative = (typed: string): boolean => AGO.test(plain(typed));

const plain = (typed: string): string => typed.trim().toLowerCase().replace(/\s+/g, " ").replace(/^now$/, "0s");
const nanosOf = (ms: number): bigint => BigInt(Math.max(0, ms)) * 1_000_000n;

/** A time lasts for as long as its last digit stays the same. */
function periodOf(typed: string, nowMs: number, zone: Zone): { start: bigint; end: bigint } {
  const ago = AGO.exec(plain(typed));
  if (ago) {
    const start = nanosOf(Math.round(nowMs - +ago[1] * UNIT_MS[ago[2][0]]));
    return { start, end: start + 1n };
  }
  const [, date, minutes, seconds = "", fraction = "", named = zone] = ISO.exec(plain(typed)) ?? [];
  const offset = { local: "", utc: "Z", z: "Z" }[named] ?? named;
  const msOn = (day: string): number => Date.parse(`${day}T${minutes ?? "00:00"}${seconds}${offset}`);
  const dayAfter = (days: number): string =>
    new Date(Date.parse(date) + days * UNIT_MS.d).toISOString().replace(/T.*/, "");
  // Date.parse rolls 30 February over into March.
  if (!(msOn(date) > -UNIT_MS.d) || dayAfter(0) !== date) {
    throw new InputError(
      `"${oneLine(typed, 60)}" is not a time. Give one such as 2h, 2026-05-20 or 2026-05-20 14:30 +02:00.`,
    );
  }
  const start = nanosOf(msOn(date)) + BigInt(fraction.padEnd(9, "0"));
  // A local day may have 23 or 25 hours.
  if (!minutes) return { start, end: nanosOf(msOn(dayAfter(1))) };
  return { start, end: start + (seconds ? 10n ** BigInt(9 - fraction.length) : nanosOf(UNIT_MS.m)) };
}

/** Nanoseconds as ISO 8601 in UTC, to the millisecond. "" for a time that no calendar holds. */
export function isoTime(nanos: string): string {
  return new Date(Number(BigInt(nanos) / 1_000_000n)).toJSON() ?? "";
}

/** In the reader's zone, and in a form that `timeRange` takes from anyone: "2026-05-20 14:30:05 +02:00". */
export function localTime(nanos: string, to: "minute" | "second" | "fraction" = "second"): string {
  const ms = Number(BigInt(nanos) / 1_000_000n);
  const ahead = -Math.round(new Date(ms).getTimezoneOffset());
  const wall = new Date(ms + ahead * UNIT_MS.m).toJSON()?.replace("T", " ");
  if (!wall) return "";
  const offset = new Date(Math.abs(ahead) * UNIT_MS.m).toJSON().slice(11, 16);
  const fraction = to === "fraction" ? `.${nanos.padStart(9, "0").slice(-9)}`.replace(/\.?0{1,9}$/, "") : "";
  return `${wall.slice(0, to === "minute" ? -8 : -5)}${fraction} ${ahead === 0 ? "UTC" : (ahead > 0 ? "+" : "-") + offset}`;
}
