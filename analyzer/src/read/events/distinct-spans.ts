import { ATTR, append, canonicalJson, groupBy, isClaimed, type TraceRecord } from "@headwater/model";
import { compare } from "../../common/collections.ts";
import { amount } from "../dialects/fields.ts";

/** One span id, and everything that was sent about it. */
export interface SpanCopies {
  key: string;
  span: TraceRecord;
  start: bigint;
  end: bigint;
  /** Its announcements, oldest first, and then the records with the same id and other content that lost to `span`. */
  others: readonly TraceRecord[];
}

export function spanKey(traceId: string, spanId: string): string {
  return traceId + spanId;
}

/** Each span once, whatever the order and number of deliveries. A span that was only announced stands as announced. */
export function distinctSpans(records: TraceRecord[]): SpanCopies[] {
  const byKey = new Map<string, SpanCopies>();
  const repeated = new Map<SpanCopies, TraceRecord[]>();
  for (const span of records) {
    const key = spanKey(span.traceId, announcedId(span) ?? span.spanId);
    const first = byKey.get(key);
    if (first && !repeated.has(first)) repeated.set(first, [first.span]);
    if (first) append(repeated, first, span);
    else byKey.set(key, copiesOf(key, span, NONE));
  }
  for (const [{ key }, copies] of repeated) {
    const distinct = withoutRepeats(latestRevision(copies));
    const announcements = distinct.filter(announcedId).reverse();
    const [span = announcements[0], ...rivals] = distinct.filter((record) => !announcedId(record));
    const others = [...announcements, ...rivals].filter((other) => other !== span);
    byKey.set(key, copiesOf(key, span, others));
  }
  return [...byKey.values()];
}

const NONE: readonly TraceRecord[] = [];

function copiesOf(key: string, span: TraceRecord, others: readonly TraceRecord[]): SpanCopies {
  return { key, span, start: BigInt(span.start), end: BigInt(span.end), others };
}

export function announcedId(record: TraceRecord): string | undefined {
  const id = record.attributes[ATTR.announces];
  return typeof id === "string" && /^[0-9a-f]{16}$/.test(id) ? id : undefined;
}

function latestRevision(copies: TraceRecord[]): TraceRecord[] {
  if (copies.length === 1) return copies;
  const revisions = copies.map((record) => amount(record.attributes[ATTR.revision]));
  const latest = revisions.reduce<number>((most, revision) => Math.max(most, revision ?? 0), 0);
  return copies.filter((_, at) => (revisions[at] ?? latest) === latest);
}

/** Latest first, since the copy that ended later knows more. Ties go by content, so that arrival never decides. */
export function withoutRepeats(copies: TraceRecord[]): TraceRecord[] {
  if (copies.length === 1) return copies;
  const origin = (record: TraceRecord): string => canonicalJson(record.resource);
  const byContent = groupBy(copies, contentOf);
  return Array.from(byContent, ([content, same]) => ({
    content,
    record: same.sort((a, b) => Number(isClaimed(a)) - Number(isClaimed(b)) || compare(origin(a), origin(b)))[0],
  }))
    .sort((a, b) => compare(BigInt(b.record.end), BigInt(a.record.end)) || compare(a.content, b.content))
    .map(({ record }) => record);
}

function contentOf(record: TraceRecord): string {
  const resource = { ...record.resource, [ATTR.sourceFile]: undefined, [ATTR.sourceIndex]: undefined };
  const attributes = { ...record.attributes, [ATTR.erasureClaimed]: undefined };
  return canonicalJson({ ...record, resource, attributes });
}
