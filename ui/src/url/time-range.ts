// Times are typed and shown in the reader's zone. An address names the zone, so that a link means the same to everyone.
import { isRelative, localTime, type TypedRange, timeRange } from "@headwater/model";

/** What was typed into Since and Until, for an address. */
export const typedRange = (typed: TypedRange): TypedRange => spelledOut(typed, "local");

/** What an address holds, for Since and Until. The API reads a time with no zone as UTC. */
export const shownRange = (given: TypedRange): TypedRange => spelledOut(given, "utc");

function spelledOut({ since, until }: TypedRange, zone: "local" | "utc"): TypedRange {
  const fixed = (text?: string): string | undefined => (text && !isRelative(text) ? text : undefined);
  const written = (at?: bigint): string | undefined =>
    at === undefined ? undefined : localTime(`${at}`, at % 60_000_000_000n === 0n ? "minute" : "fraction");
  try {
    const range = timeRange({ since: fixed(since), until: fixed(until) }, 0, zone);
    return { since: written(range.since) ?? since, until: written(range.until) ?? until };
  } catch {
    // The server says what is wrong with it.
    return { since, until };
  }
}
