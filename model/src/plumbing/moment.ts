import { InputError } from "./errors.ts";
import { oneLine } from "./text.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const AGO = /^(\d+(?:\.\d+)?) ?(s|sec|seconds?|m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?$/;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,9}))?)? ?(z|[+-]\d\d:?\d\d)?)?$/;

/**
 * A time as people type it, in nanoseconds: `2h` or `3 days ago` before `nowMs`, `now`, a date, or ISO 8601.
 * A date or time with no offset is in UTC.
 */
export function parseMoment(typed: string, nowMs: number): bigint {
  const text = typed.trim().toLowerCase();
  const ago = AGO.exec(text === "now" ? "0s" : text);
  if (ago) return BigInt(Math.max(0, Math.round(nowMs - +ago[1] * UNIT_MS[ago[2][0]]))) * 1_000_000n;
  const [, date, minutes = "00:00", seconds = ":00", fraction = "", zone = "z"] = ISO.exec(text) ?? [];
  const ms = Date.parse(`${date}T${minutes}${seconds}${zone.toUpperCase()}`);
  // Date.parse rolls 30 February over into March.
  if (!(ms >= 0) || !new Date(`${date}T00:00Z`).toISOString().startsWith(date)) {
    throw new InputError(
      `"${oneLine(typed, 60)}" is not a time. Give one such as 2h, 2026-05-20 or 2026-05-20T14:30+02:00.`,
    );
  }
  return BigInt(ms) * 1_000_000n + BigInt(fraction.padEnd(9, "0"));
}

/** Nanoseconds as ISO 8601 in UTC, to the millisecond. "" for a time that no calendar holds. */
export function isoTime(nanos: string): string {
  return new Date(Number(BigInt(nanos) / 1_000_000n)).toJSON() ?? "";
}
