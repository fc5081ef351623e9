import {
  ATTR,
  type ErasureLoss,
  isClaimed,
  isErasureNotice,
  oneLine,
  plural,
  readNotice,
  type TraceRecord,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { type Event, isFromSdk } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { spanKey } from "./distinct-spans.ts";

const WHAT = {
  content: "The content of this run",
  everything: "Everything in this run",
  subject: "What was found to mention a subject",
};
const CLAIMED = "By a sender's word alone, not this store's: ";
const RENUMBERED = "Steps are numbered from what erasure has left, so their numbers may have changed. Cite event ids.";
export const RESTS_ON_REMAINS = "This rests on what erasure has left of the run.";
const LATEST_DATE_MS = 8.64e15;

export const isBlank = (record: TraceRecord): boolean => record.attributes[ATTR.erased] === "everything";

export const lostToErasure = (record: TraceRecord): boolean => record.attributes[ATTR.erased] !== undefined;

/** The notice of an erasure, and a record of which only the ids are left, tell of no step. */
export const isLeftByErasure = (record: TraceRecord): boolean => isErasureNotice(record) || isBlank(record);

export function lossToErasure(events: Event[], records: TraceRecord[], rooted: Set<string>): ErasureLoss | undefined {
  const lost = records.filter(lostToErasure);
  if (lost.length === 0) return undefined;
  const blanks = lost.filter(isBlank);
  if (blanks.length === 0) return events.some(mayHideEffect) ? "effects" : "content";
  return blanks.every(({ traceId }) => rooted.has(traceId)) ? "records" : "root";
}

/** A shell command or a query is an effect by its arguments. An agent that uses our SDK declares its effects. */
function mayHideEffect({ kind, effect, details, span }: Event): boolean {
  const isDeclared = details?.effect !== undefined || isFromSdk({ span });
  return kind === "tool" && !effect && !isDeclared && lostToErasure(span);
}

export const lostRecords = (loss: ErasureLoss | undefined): boolean => loss === "records" || loss === "root";

/** `records` are those that erasure made or touched. */
export function findErasureGaps(events: Event[], records: TraceRecord[], gaps: Gaps): void {
  if (records.length === 0) return;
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

  const byWordAlone = records.filter(lostToErasure).every(isClaimed);
  if (events.length > 0) gaps.add("content-erased", byWordAlone ? CLAIMED + RENUMBERED : RENUMBERED);

  for (const event of events) {
    const lost = [event.span, ...(event.folded ?? [])].filter(lostToErasure);
    if (lost.length === 0) continue;
    const message = "The content of {n} was erased, so no value can be traced to it.";
    gaps.add("content-erased", lost.every(isClaimed) ? CLAIMED + message : message, event);
  }
}

const onlyIdsOf = (blanks: TraceRecord[]): string => `Erasure left only the ids of ${plural(blanks.length, "record")}.`;
