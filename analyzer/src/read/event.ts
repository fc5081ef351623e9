import {
  CONTAINER_KINDS,
  type Effect,
  type EventKind,
  type EventStatus,
  type RunEvent,
  type TraceRecord,
} from "@headwater/model";
import type { Reading } from "./dialects/dialect.ts";

/** An event as the analyzer works on it. The passes of `buildRun` fill it in, in the order of these fields. */
export interface Event extends Reading {
  id: string;
  kind: EventKind;
  name: string;
  status: EventStatus;
  start: bigint;
  end: bigint;
  /** The span that it was read from, or found inside. */
  span: TraceRecord;
  /** Other records that are part of it. */
  folded?: TraceRecord[];
  inferred?: RunEvent["inferred"];
  parent?: Event;
  /** The nearest agent, or delegating tool call, above it. Model calls of one thread share a history. */
  thread?: Event;
  /** The nearest tool call above it: it is the work of a sub-agent. */
  delegation?: Event;

  /** For a tool call: the model call that asked for it. */
  requestedBy?: Event;
  round?: number;
  /** The input that opened its round. */
  request?: Event;
  /** The wait, resume or world event that has set the agent going since that request. */
  wakeUp?: Event;

  /** Its place in the run's causal order, once that is settled. */
  index: number;
  step?: number;
  loop?: number;

  effect?: Pick<Effect, "basis" | "reason" | "reversibility">;
  /** What an action acts on, which a retry shares. */
  target?: string;
  attempt?: number;
  retryOf?: Event;
  recoveredBy?: Event;
}

export function newEvent(id: string, span: TraceRecord, start: bigint, end: bigint, reading: Reading): Event {
  const event = eventOf(id, span, start, end, reading);
  if (event.kind === "model") event.output ??= event.reply?.text;
  return event;
}

/** Every field is there from the start, so that all events share one layout. With many, each pass is far slower. */
function eventOf(id: string, span: TraceRecord, start: bigint, end: bigint, reading: Reading): Event {
  const event = {
    id,
    index: -1,
    kind: "other",
    name: span.name,
    status: "ok",
    step: undefined,
    parent: undefined,
    requestedBy: undefined,
    span,
    start,
    end,
    inferred: undefined,
    details: undefined,
    effect: undefined,
    input: undefined,
    output: undefined,
    error: undefined,
    reply: undefined,
    role: undefined,
    actor: undefined,
    thread: undefined,
    delegation: undefined,
    round: undefined,
    request: undefined,
    loop: undefined,
    target: undefined,
    attempt: undefined,
    retryOf: undefined,
    recoveredBy: undefined,
    reads: undefined,
    writes: undefined,
    usage: undefined,
    task: undefined,
    goal: undefined,
    tags: undefined,
    callId: undefined,
    model: undefined,
    provider: undefined,
    responseId: undefined,
    prompt: undefined,
    turns: undefined,
    embeds: undefined,
    finishReason: undefined,
    toolDefinitions: undefined,
    durationMs: undefined,
    partOfParent: undefined,
    invalid: undefined,
    folded: undefined,
    wakeUp: undefined,
  } satisfies Event & Record<keyof Event, unknown>;
  return Object.assign(event, reading);
}

export function foldRecords(event: Event, records: TraceRecord[]): void {
  for (const record of records) {
    event.folded ??= [];
    event.folded.push(record);
  }
}

/** A log record hangs from the span that it names. */
export function parentIdOf({ signal, spanId, parentSpanId }: TraceRecord): string {
  return signal === "log" ? spanId : parentSpanId;
}

const containers = new Set<EventKind>(CONTAINER_KINDS);

export function isContainer(event: Event): boolean {
  return containers.has(event.kind);
}

export function isStep(event: Event): boolean {
  return event.kind !== "other" && !isContainer(event);
}

export function isAction(event: Event): boolean {
  return event.kind === "tool" || event.kind === "validation";
}

export function isRequest(event: Event): boolean {
  return event.kind === "input" && event.role === "person";
}

export function markInferred(event: Event, what: NonNullable<Event["inferred"]>[number]): void {
  if (!event.inferred?.includes(what)) event.inferred = event.inferred?.concat(what) ?? [what];
}

export function hasRealTime(event: Event): boolean {
  return event.start > 0n && !event.inferred?.includes("time");
}

/** From the earliest time that any of the events bears to the latest. There must be an event. */
export function extentOf(events: Event[]): [start: bigint, end: bigint] {
  let first = events[0].start;
  let last = first;
  for (const { start, end } of events) {
    if (start < first) first = start;
    if (end < first) first = end;
    if (start > last) last = start;
    if (end > last) last = end;
  }
  return [first, last];
}

export function ancestorOf(event: Event, test: (ancestor: Event) => boolean): Event | undefined {
  let ancestor = event.parent;
  while (ancestor && !test(ancestor)) ancestor = ancestor.parent;
  return ancestor;
}

/** An event that has no span of its own, and shows only inside what `host` sent or received. */
export function eventInside(
  host: Event,
  suffix: string,
  at: bigint,
  reading: Reading & Pick<Event, "kind" | "name">,
): Event {
  const event = eventOf(`${host.id}.${suffix}`, host.span, at, at, reading);
  event.inferred = hasRealTime(host) ? ["event"] : ["event", "time"];
  event.parent = isContainer(host) ? host : host.parent;
  event.thread = isContainer(host) ? host : host.thread;
  event.delegation = host.delegation;
  return event;
}

export function ids(events: Event[]): string[] {
  return events.map((event) => event.id);
}
