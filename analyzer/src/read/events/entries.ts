// Records in an order that their arrival does not affect. Each entry becomes one event.

import { ATTR, type TraceRecord } from "@headwater/model";
import { compare, flatMap } from "../../common/collections.ts";
import { type Ordered, Unsettled } from "../../common/flow.ts";
import { once } from "../../common/once.ts";
import { amount } from "../dialects/fields.ts";
import { distinctSpans, type SpanCopies, spanKey } from "./distinct-spans.ts";
import { continuesCall, isMessage, type LogEvent, readLogs } from "./read-logs.ts";

export interface Entry extends Ordered {
  start: bigint;
  span?: SpanCopies;
  log?: LogEvent;
  /** Log records that are only part of the span. */
  notes?: TraceRecord[];
}

/** Orders a run's records as they come. All but the latest are settled, and no record may then join or precede them. */
export class Entries {
  readonly all: Entry[] = [];
  /** Why some records were left out. */
  overLimit: string[] = [];
  private open: TraceRecord[] = [];
  private settled = 0;
  /** All that is settled is older. */
  private horizon = -1n;
  private readonly spans = new Set<string>();
  /** The spans that settled log records would have been part of. */
  private readonly missedSpans = new Set<string>();
  private readonly lastMessages = new Map<string, TraceRecord>();

  constructor(
    private readonly maxEvents: number,
    private readonly tail: number,
  ) {}

  /** Gives the ordinal before which `all` will stay as it is. */
  add(records: TraceRecord[]): number {
    const entries = this.inOrder(this.open.concat(records));
    if (this.settled > 0 && (this.overLimit.length > 0 || entries.some((entry) => this.disturbs(entry))))
      throw new Unsettled();
    this.all.length = this.settled;
    for (const entry of entries) this.all.push(entry);
    if (this.tail === Infinity) return Infinity;
    const count = this.overLimit.length > 0 ? 0 : this.settleable(entries);
    for (const entry of entries.slice(0, count)) this.settle(entry);
    this.open = count > 0 ? flatMap(entries.slice(count), recordsOf) : this.open.concat(records);
    return this.settled;
  }

  isSettled(key: string): boolean {
    return this.spans.has(key);
  }

  private inOrder(records: TraceRecord[]): Entry[] {
    const room = this.maxEvents - this.settled;
    const entries: { -readonly [Key in keyof Entry]: Entry[Key] }[] = spansInOrder(records).map((span) => ({
      ordinal: 0,
      start: span.start,
      span,
    }));
    this.overLimit =
      entries.length > room
        ? [
            `The run has ${entries.length} spans. Only the first ${this.maxEvents}, the limit for one analysis, were read.`,
          ]
        : [];
    entries.length = Math.min(entries.length, room);

    const byKey = once(() => new Map(entries.map((entry) => [entry.span?.key, entry])));
    const logs = readLogs(records, (log) => {
      const host = byKey().get(keyOf(log));
      if (!host) return false;
      host.notes ??= [];
      host.notes.push(log);
      return true;
    });
    if (entries.length + logs.length > room)
      this.overLimit.push(`Log records beyond ${this.maxEvents} events, the limit for one analysis, were not read.`);
    for (const log of logs.slice(0, room - entries.length)) entries.push({ ordinal: 0, start: log.start, log });
    if (logs.length > 0) entries.sort((a, b) => compare(a.start, b.start));
    for (const [at, entry] of entries.entries()) entry.ordinal = this.settled + at;
    return entries;
  }

  private disturbs({ start, span, log }: Entry): boolean {
    if (start <= this.horizon) return true;
    if (!log) return this.spans.has(`${span?.key}`) || this.missedSpans.has(`${span?.key}`);
    const [first] = log.records;
    const last = isMessage(first) && this.lastMessages.get(keyOf(first));
    return log.isNote ? this.spans.has(keyOf(first)) : Boolean(last && continuesCall(last, first));
  }

  private settleable(entries: Entry[]): number {
    let [count, latest] = [0, this.horizon];
    for (let at = 0; at < entries.length - this.tail; at++) {
      if (latestOf(entries[at]) > latest) latest = latestOf(entries[at]);
      if (latest < entries[at + 1].start) count = at + 1;
    }
    return count;
  }

  private settle(entry: Entry): void {
    const { span, log } = entry;
    this.settled++;
    if (latestOf(entry) > this.horizon) this.horizon = latestOf(entry);
    if (span) this.spans.add(span.key);
    const last = log?.records.at(-1);
    if (last && log?.isNote) this.missedSpans.add(keyOf(last));
    if (last && isMessage(last)) this.lastMessages.set(keyOf(last), last);
  }
}

const keyOf = ({ traceId, spanId }: TraceRecord): string => spanKey(traceId, spanId);

/** A log record may be written well after the step that it tells of began. */
const latestOf = ({ start, log }: Entry): bigint => (log ? BigInt(log.records[log.records.length - 1].start) : start);

function recordsOf({ span, log, notes = [] }: Entry): TraceRecord[] {
  return span ? [span.span, ...span.others, ...notes] : (log?.records ?? []);
}

function spansInOrder(records: TraceRecord[]): SpanCopies[] {
  const sequenceOf = ({ span }: SpanCopies): number => amount(span.attributes[ATTR.sequence]) ?? 0;
  return distinctSpans(records.filter(({ signal }) => signal === "span")).sort(
    (a, b) =>
      compare(a.start, b.start) || sequenceOf(a) - sequenceOf(b) || compare(a.end, b.end) || compare(a.key, b.key),
  );
}
