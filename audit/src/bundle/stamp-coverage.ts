// Which of a bundle's records each of its time stamps is said to cover. It checks nothing.
import { groupBy, isoTime, lasting, plural } from "@headwater/model";
import { z } from "zod";
import { readStatement } from "../signing.ts";
import { Entry, type SealEntry } from "../statements.ts";
import type { Bundle, BundleRecord, BundleTrace } from "./format.ts";

interface Seal {
  entry: SealEntry;
  statement: string;
  records: BundleRecord[];
}

export interface Covered {
  /** Each with all of its records. `part` counts a trace's seals, from 1. */
  seals: { trace: string; part: number }[];
  records: number;
  /** They are not among `records`. An erasure made them, later than the records that they replace. */
  standIns: number;
  /** When the earliest and the latest record ended, by their own word. Null if none says. */
  ended: { first: string; last: string } | null;
}

/** Those that hold records, by their place in the log. A forked log, or a forger, can put several at one place. */
export function sealsByPlace(traces: BundleTrace[]): Map<number, Seal[]> {
  const seals = traces.flatMap(({ entries }) =>
    entries.flatMap(({ statement, records }) => {
      const entry = readStatement(Entry, statement);
      return entry?.type === "headwater.seal/1" && records.length > 0 ? { entry, statement, records } : [];
    }),
  );
  return groupBy(seals, ({ entry }) => entry.sequence);
}

export function coverageOf({ stamps = [], traces }: Pick<Bundle, "stamps" | "traces">): {
  stamped: Covered[];
  unstamped: Covered;
} {
  const left = sealsByPlace(traces);
  const stamped = stamps.map(({ seals }) => {
    const own = seals.map(({ sequence }) => left.get(sequence) ?? []).flatMap((all) => (all.length === 1 ? all : []));
    for (const { entry } of own) left.delete(entry.sequence);
    return covered(own);
  });
  return { stamped, unstamped: covered([...left.values()].flat()) };
}

const Ending = z.object({ end: z.string().regex(/^[1-9]\d{0,19}$/) });

function covered(seals: Seal[]): Covered {
  const all = seals.flatMap(({ records }) => records);
  const standIns = seals.flatMap(({ entry, records }) => (entry.standIns ? records : [])).length;
  const ends = all.flatMap(({ structure }) => readStatement(Ending, structure)?.end ?? []).map(isoTime);
  ends.sort();
  return {
    seals: seals.map(({ entry: { trace, part } }) => ({ trace, part })),
    records: all.length - standIns,
    standIns,
    ended: ends.length > 0 ? { first: ends[0], last: ends[ends.length - 1] } : null,
  };
}

export function coveredCount({ records, standIns }: Covered): string {
  const parts = [records > 0 && plural(records, "record"), standIns > 0 && plural(standIns, "stand-in")];
  return parts.filter(Boolean).join(" and ");
}

/** Whoever holds the key could have rewritten the records until they were stamped, so the wait is what matters. */
export function waitWords(time: string, { ended }: Covered): string {
  if (!ended) return "The records give no times of their own, so the wait for this stamp cannot be told.";
  const [longest, shortest] = [ended.first, ended.last].map((end) => Date.parse(time) - Date.parse(end));
  if (shortest < 0)
    return `That is ${lasting(-shortest)} before the last record says that it ended, at ${ended.last}, so a clock was wrong.`;
  const first = lasting(longest) === lasting(shortest) ? "" : `, and ${lasting(longest)} after the first`;
  return `That is ${lasting(shortest)} after the last record says that it ended (${ended.last})${first}.`;
}

export const STAMP_LIMIT =
  "A time stamp rules out changes after its time, and not before it. So compare that time with when you know the run " +
  "to have happened: the records' own times could have been changed too. It does not cover the report, when or why " +
  "anything was erased, or what was left out.";
