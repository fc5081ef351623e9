import {
  CONTAINER_KINDS,
  type Effect,
  type EventKind,
  type EventStatus,
  type RunEvent,
  type TraceRecord,
} from "@headwater/model";
import { amend, type Ordered } from "../common/flow.ts";
import { assign } from "../common/undo.ts";
import type { Reading } from "./dialects/dialect.ts";
import type { Edge } from "./edge.ts";
import { announcedId } from "./events/distinct-spans.ts";

/** An event as the analyzer works on it. A pass says what it found of one with `amend`, in the order of these fields. */
export type Event = Readonly<EventFields>;

interface EventFields extends Reading, Ordered {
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
  /** The event that this one turned out to be part of. It is then in no stream. */
  foldedInto?: Event;
  inferred?: RunEvent["inferred"];
  parent?: Event;
  /** The nearest agent, or delegating tool call, above it. Model calls of one thread share a history. */
  thread?: Event;
  /** The nearest tool call above it: it is the work of a sub-agent. */
  delegation?: Event;

  /** The links into it, in the order in which they were found. */
  causes: readonly Edge[];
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
  /** The links out of it. */
  consequences: readonly Edge[];
}

type Identity = Pick<Event, "id" | "ordinal" | "span" | "start" | "end">;

const NO_LINKS: readonly Edge[] = [];

export function newEvent(identity: Identity, reading: Reading, folded: TraceRecord[]): Event {
  const event = eventOf(identity, reading);
  if (event.kind === "model") event.output ??= event.reply?.text;
  if (folded.length > 0 || announcedId(identity.span)) event.folded = folded;
  return event;
}

/** Every field is there from the start, so that all events share one layout. With many, each pass is far slower. */
function eventOf({ id, ordinal, span, start, end }: Identity, reading: Reading): EventFields {
  const event = {
    id,
    index: -1,
    ordinal,
    kind: "other",
    name: span.name,
    status: "ok",
    step: undefined,
    parent: undefined,
    requestedBy: undefined,
    causes: NO_LINKS,
    consequences: NO_LINKS,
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
    foldedInto: undefined,
    wakeUp: undefined,
  } satisfies Event & Record<keyof Event, unknown>;
  return Object.assign(event, reading);
}

/** The event itself, or the one that it was folded into. */
export function survivorOf(event: Event): Event {
  let kept = event;
  while (kept.foldedInto) kept = kept.foldedInto;
  if (event.foldedInto && event.foldedInto !== kept) assign(event, { foldedInto: kept });
  return kept;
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

export const isEffect = (event: Event): boolean => event.effect !== undefined;
export const isError = (event: Event): boolean => event.status === "error";
/** A step that says more of itself than a framework's would. */
export const hasDetails = (event: Event): boolean => event.details !== undefined && isStep(event);

export function markInferred(event: Event, what: NonNullable<Event["inferred"]>[number]): void {
  if (!event.inferred?.includes(what)) amend(event, { inferred: event.inferred?.concat(what) ?? [what] });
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
  const event = eventOf(
    { id: `${host.id}.${suffix}`, ordinal: host.ordinal, span: host.span, start: at, end: at },
    reading,
  );
  event.inferred = hasRealTime(host) ? ["event"] : ["event", "time"];
  event.parent = isContainer(host) ? host : host.parent;
  event.thread = isContainer(host) ? host : host.thread;
  event.delegation = host.delegation;
  return event;
}

export function ids(events: Event[]): string[] {
  return events.map((event) => event.id);
}
