import { GEN_AI, groupBy, isObject, type TraceRecord } from "@headwater/model";
import { compare } from "../../common/collections.ts";
import type { Reading } from "../dialects/dialect.ts";
import { amount, eventName, payload } from "../dialects/fields.ts";
import { MESSAGE_EVENTS } from "../dialects/gen-ai-events.ts";
import { readSpan } from "../dialects/index.ts";
import { spanKey, withoutRepeats } from "./distinct-spans.ts";

/** Log records that make one event. */
export interface LogEvent {
  id: string;
  records: TraceRecord[];
  start: bigint;
  end: bigint;
  reading: Reading;
  /** It tells of no step, and would be part of its span if that were there. */
  isNote: boolean;
}

/**
 * A log record that tells of a step becomes an event under the span that it names, and `foldTwins` joins the two if
 * they are one call. Any other is offered to `joinsSpan`, and is plumbing while that span is missing.
 */
export function readLogs(records: TraceRecord[], joinsSpan: (log: TraceRecord) => boolean): LogEvent[] {
  const logs = inOrder(records.filter(({ signal }) => signal === "log"));
  const events: LogEvent[] = [];
  const takenIds = new Map<string, number>();
  const add = (records: TraceRecord[], reading: Reading, isNote: boolean): void => {
    const [log] = records;
    // A log record has no id, so its time stands in for one.
    const time = BigInt(log.start).toString(16);
    const copy = takenIds.get(time) ?? 0;
    takenIds.set(time, copy + 1);
    const lasted = BigInt(Math.round(Math.min(reading.durationMs ?? 0, Number(log.start) / 1e6))) * 1_000_000n;
    events.push({
      id: `log-${time}${copy > 0 ? `-${copy}` : ""}`,
      records,
      start: BigInt(log.start) - lasted,
      end: BigInt(records[records.length - 1].end),
      reading: { ...reading, name: (reading.name ?? eventName(log, "")) || "log" },
      isNote,
    });
  };

  for (const log of logs.filter((record) => !isMessage(record))) {
    const reading = readSpan(log);
    const isNote = (reading.kind ?? "other") === "other";
    if (!isNote || !joinsSpan(log)) add([log], reading, isNote);
  }
  for (const messages of groupBy(logs.filter(isMessage), (log) => spanKey(log.traceId, log.spanId)).values()) {
    for (const call of splitCalls(messages)) add(call, { ...readSpan(asModelSpan(call)), name: "chat" }, false);
  }
  return events;
}

/** Each once. Where clock and sequence number tie, content decides, so that arrival never does. */
function inOrder(logs: TraceRecord[]): TraceRecord[] {
  const place = ({ attributes }: TraceRecord): number =>
    amount(attributes["event.sequence"] ?? attributes["gen_ai.message.index"]) ?? 0;
  return [...groupBy(logs, (log) => BigInt(log.start))]
    .sort(([a], [b]) => compare(a, b))
    .flatMap(([, together]) => withoutRepeats(together).sort((a, b) => place(a) - place(b) || turnOf(a) - turnOf(b)));
}

function turnOf(log: TraceRecord): number {
  return MESSAGE_EVENTS.indexOf(eventName(log, "gen_ai.") ?? "");
}

export function isMessage(log: TraceRecord): boolean {
  return turnOf(log) >= 0;
}

/** A call's messages end with its choices. */
export function continuesCall(last: TraceRecord, next: TraceRecord): boolean {
  const isChoice = (log: TraceRecord): boolean => eventName(log, "gen_ai.") === "choice";
  return !isChoice(last) || isChoice(next);
}

function splitCalls(messages: TraceRecord[]): TraceRecord[][] {
  const calls: TraceRecord[][] = [];
  messages.forEach((log, at) => {
    if (at === 0 || !continuesCall(messages[at - 1], log)) calls.push([]);
    calls[calls.length - 1].push(log);
  });
  return calls;
}

function asModelSpan(messages: TraceRecord[]): TraceRecord {
  const events = messages.map((log) => {
    const body = payload(log.body);
    const attributes = { ...log.attributes, ...(isObject(body) ? body : { content: body ?? null }) };
    return { time: log.start, name: `gen_ai.${eventName(log, "gen_ai.")}`, attributes };
  });
  return { ...messages[0], attributes: { ...messages[0].attributes, [GEN_AI.operation]: "chat" }, events };
}
