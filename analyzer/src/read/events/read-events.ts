import { ATTR, type TraceRecord } from "@headwater/model";
import { compare } from "../../common/collections.ts";
import { amount } from "../dialects/fields.ts";
import { readSpan } from "../dialects/index.ts";
import { type Event, foldRecords, markInferred, newEvent, parentIdOf } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { announcedId, distinctSpans, type SpanCopies, spanKey } from "./distinct-spans.ts";
import { endPauses } from "./pauses.ts";
import { readLogs } from "./read-logs.ts";
import { renest } from "./renest.ts";
import { linkParents } from "./span-tree.ts";
import { foldTwins } from "./twins.ts";
import { findUnmarkedTools } from "./unmarked-tools.ts";
import { openWrappers } from "./wrappers.ts";

export interface ReadEvents {
  /** By start time, parents before their children. */
  events: Event[];
  /** By `spanKey`. */
  bySpan: Map<string, Event>;
}

export function readEvents(records: TraceRecord[], maxEvents: number, gaps: Gaps): ReadEvents {
  const spans = distinctSpans(records.filter(({ signal }) => signal === "span"))
    .map((copies) => ({ copies, start: BigInt(copies.span.start), end: BigInt(copies.span.end) }))
    .sort(
      (a, b) =>
        compare(a.start, b.start) ||
        sequenceOf(a.copies.span) - sequenceOf(b.copies.span) ||
        compare(a.end, b.end) ||
        compare(a.copies.key, b.copies.key),
    );
  if (spans.length > maxEvents) {
    gaps.add(
      "event-limit",
      `The run has ${spans.length} spans. Only the first ${maxEvents}, the limit for one analysis, were read.`,
    );
    spans.length = maxEvents;
  }

  const bySpan = new Map<string, Event>();
  const takenIds = new Set<string>();
  for (const { copies, start, end } of spans) {
    const { span } = copies;
    const spanId = announcedId(span) ?? span.spanId;
    const id = takenIds.has(spanId) ? `${span.traceId}-${spanId}` : spanId;
    takenIds.add(spanId);
    bySpan.set(copies.key, readEvent(id, copies, start, end, gaps));
  }
  const logs = readLogs(
    records.filter(({ signal }) => signal === "log"),
    bySpan,
  );
  if (logs.length > maxEvents - spans.length) {
    gaps.add("event-limit", `Log records beyond ${maxEvents} events, the limit for one analysis, were not read.`);
    logs.length = maxEvents - spans.length;
  }
  const byStart = [...bySpan.values()].concat(logs).sort((a, b) => compare(a.start, b.start));
  let latest: { traceId: string; id: string; parent?: Event } | undefined;
  const parentOf = ({ span }: Event): Event | undefined => {
    const { traceId } = span;
    const id = parentIdOf(span);
    // Neighbours mostly share their parent, and comparing ids is quicker than looking one up.
    if (latest?.id !== id || latest.traceId !== traceId)
      latest = { traceId, id, parent: bySpan.get(spanKey(traceId, id)) };
    return latest.parent;
  };
  const events = foldTwins(linkParents(byStart, parentOf, gaps), bySpan);
  findUnmarkedTools(events);
  endPauses(events);
  renest(events);
  return { events: openWrappers(events, gaps), bySpan };
}

function sequenceOf(span: TraceRecord): number {
  return amount(span.attributes[ATTR.sequence]) ?? 0;
}

function readEvent(
  id: string,
  { span, rivals, announcements }: SpanCopies,
  start: bigint,
  end: bigint,
  gaps: Gaps,
): Event {
  const reading = readSpan(span);
  const event = newEvent(id, span, start, end, reading);
  if (announcements.length + rivals.length > 0) {
    foldRecords(
      event,
      [...announcements, ...rivals].filter((record) => record !== span),
    );
  }
  if (announcedId(span)) event.status = event.kind === "wait" || event.kind === "approval" ? "waiting" : "running";
  if (span.attributes[ATTR.inventedTime] === "all") markInferred(event, "time");
  if (rivals.length > 0) {
    gaps.add(
      "conflicting-duplicate",
      "{n} arrived twice with different content. Both copies are kept; the one that ended later is used.",
      event,
    );
  }
  for (const key of reading.invalid ?? []) {
    gaps.add("invalid-attribute", `{n} had a value in ${key} that could not be read.`, event);
  }
  return event;
}
