// Nothing can mend a hole or a fork in the log. An admin can put on record that it is known, and the chain starts anew.
import { oneLine } from "@headwater/model";
import { z } from "zod";
import type { Entry } from "./statements.ts";

/** The action of the access entry. */
export const ACKNOWLEDGE_BREAK = "log.acknowledge-break";

/** `problem` is the first that the server found, and `reason` is the admin's word. */
const Details = z.object({ problem: z.string(), reason: z.string() });

/** The entry that acknowledges it: its place, its time, who added it and what it says. */
export const KnownBreak = z.strictObject({ entry: z.int(), time: z.iso.datetime(), by: z.string(), ...Details.shape });
export type KnownBreak = z.infer<typeof KnownBreak>;

export function knownBreakIn(entry: Entry | undefined): KnownBreak | undefined {
  if (entry?.type !== "headwater.access/1" || entry.action !== ACKNOWLEDGE_BREAK) return undefined;
  const details = Details.safeParse(entry.details).data;
  return details && { entry: entry.sequence, time: entry.time, by: entry.by, ...details };
}

export function acknowledgementWords({ entry, time, by, problem, reason }: KnownBreak): string {
  return (
    `The audit log is broken before entry ${entry}. ${oneLine(problem, 200)} That was acknowledged at ${time} by ` +
    `${oneLine(by, 400)}, with the reason "${oneLine(reason, 500)}".`
  );
}

/** For the readers of a bundle. */
export const knownBreakNotice = (known: KnownBreak): string =>
  `${acknowledgementWords(known)} This run has seals from before that entry, so the log cannot show that none of ` +
  "its seals was removed or replaced.";
