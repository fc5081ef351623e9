import { ATTR, isClaimed, isErasureNotice, oneLine, plural, readNotice, type TraceRecord } from "@headwater/model";
import { unique } from "../collections.ts";
import { spanKey } from "./distinct-spans.ts";
import type { Event } from "./event.ts";
import type { Gaps } from "./gaps.ts";

const WHAT = {
  content: "The content of this run",
  everything: "Everything in this run",
  subject: "What was found to mention a subject",
};
const CLAIMED = "By a sender's word alone, not this store's: ";
const LATEST_DATE_MS = 8.64e15;

const isBlank = (record: TraceRecord): boolean => record.attributes[ATTR.erased] === "everything";

export const lostToErasure = (record: TraceRecord): boolean => record.attributes[ATTR.erased] !== undefined;

/** The notice of an erasure, and a record of which only the ids are left, tell of no step. */
export const isLeftByErasure = (record: TraceRecord): boolean => isErasureNotice(record) || isBlank(record);

export function findErasureGaps(events: Event[], records: TraceRecord[], gaps: Gaps): void {
  if (!records.some((record) => lostToErasure(record) || isErasureNotice(record))) return;
  const notices = records.filter(isErasureNotice).flatMap((record) => {
    const notice = readNotice(record);
    if (!notice) return [];
    const time = new Date(Math.min(Number(BigInt(record.start) / 1_000_000n), LATEST_DATE_MS)).toISOString();
    const reason = notice.reason && ` Reason: ${oneLine(notice.reason, 500)}`;
    return `${isClaimed(record) ? CLAIMED : ""}${WHAT[notice.what]} was erased at ${time} by ${oneLine(notice.by, 200)}.${reason}`;
  });
  for (const message of unique(notices).sort()) gaps.add("content-erased", message);

  const blanks = records.filter(isBlank);
  const own = blanks.filter((record) => !isClaimed(record));
  // An export that is imported into the store that it came from repeats them.
  const known = new Set(own.map(({ traceId, spanId }) => spanKey(traceId, spanId)));
  const claimed = blanks.filter(({ traceId, spanId }) => !known.has(spanKey(traceId, spanId)));
  if (own.length > 0) gaps.add("content-erased", onlyIdsOf(own));
  if (claimed.length > 0) gaps.add("content-erased", CLAIMED + onlyIdsOf(claimed));

  for (const event of events) {
    const lost = [event.span, ...(event.folded ?? [])].filter(lostToErasure);
    if (lost.length === 0) continue;
    const message = "The content of {n} was erased, so no value can be traced to it.";
    gaps.add("content-erased", lost.every(isClaimed) ? CLAIMED + message : message, event);
  }
}

const onlyIdsOf = (blanks: TraceRecord[]): string => `Erasure left only the ids of ${plural(blanks.length, "record")}.`;
