import { ATTR, isErasureNotice, oneLine, plural, readNotice, type TraceRecord } from "@headwater/model";
import { unique } from "../collections.ts";
import type { Event } from "./event.ts";
import type { Gaps } from "./gaps.ts";

const WHAT = {
  content: "The content of this run",
  everything: "Everything in this run",
  subject: "Every record that mentioned a subject",
};
const LATEST_DATE_MS = 8.64e15;

const isBlank = (record: TraceRecord): boolean => record.attributes[ATTR.erased] === "everything";

export const lostToErasure = (record: TraceRecord): boolean => record.attributes[ATTR.erased] !== undefined;

/** The notice of an erasure, and a record of which only the ids are left, tell of no step. */
export const isLeftByErasure = (record: TraceRecord): boolean => isErasureNotice(record) || isBlank(record);

export function findErasureGaps(events: Event[], records: TraceRecord[], gaps: Gaps): void {
  const notices = records.filter(isErasureNotice).flatMap((record) => {
    const notice = readNotice(record);
    if (!notice) return [];
    const time = new Date(Math.min(Number(BigInt(record.start) / 1_000_000n), LATEST_DATE_MS)).toISOString();
    const reason = notice.reason && ` Reason: ${oneLine(notice.reason, 500)}`;
    return `${WHAT[notice.what]} was erased at ${time} by ${oneLine(notice.by, 200)}.${reason}`;
  });
  for (const message of unique(notices).sort()) gaps.add("content-erased", message);

  const blanks = records.filter(isBlank).length;
  if (blanks > 0) gaps.add("content-erased", `Erasure left only the ids of ${plural(blanks, "record")}.`);
  for (const event of events) {
    if (lostToErasure(event.span) || event.folded?.some(lostToErasure))
      gaps.add("content-erased", "The content of {n} was erased, so no value can be traced to it.", event);
  }
}
