import {
  ATTR,
  CONTAINER_KINDS,
  type Effect,
  type EventKind,
  type EventStatus,
  type Json,
  type RunEvent,
  type TraceRecord,
} from "@headwater/model";
import { amend, type Ordered } from "../common/flow.ts";
import { remembered } from "../common/remembered.ts";
import { assign } from "../common/undo.ts";
import type { Reading } from "./dialects/dialect.ts";
import type { Edge } from "./edge.ts";
import { announcedId } from "./events/distinct-spans.ts";

/** An event as the analyzer works on it. Its fields are in groups, by who sets them. A pass does so with `amend`. */
export type Event = Readonly<Recorded & Placed & Linked>;

/** What its records say. Later passes fill in and correct some of this, and say so in `inferred`. */
interface Recorded extends Omit<Reading, "durationMs" | "invalid">, Ordered {
  id: string;
  kind: EventKind;
  name: string;
  status: EventStatus;
  start: bigint;
  end: bigint;
  /** The span that it was read from, or found inside. */
  span: TraceRecord;
  inferred?: readonly Inferred[];
}

type Inferred = NonNullable<RunEvent["inferred"]>[number];

/** Where the `read` floor puts it among the others. */
interface Placed {
  /** Other records that are part of it. */
  folded?: TraceRecord[];
  /** The event that this one turned out to be part of. It is then in no stream. */
  foldedInto?: Event;
  parent?: Event;
  /** The nearest agent, or delegating tool call, above it. Model calls of one thread share a history. */
  thread?: Event;
  /** The nearest tool call above it: it is the work of a sub-agent. */
  delegation?: Event;
  /** For a tool call: the model call that asked for it. */
  requestedBy?: Event;
  /** For a tool call: it was made and answered before the run began, so it is no effect of this run. */
  madeEarlier?: boolean;
  /** It is no model call of the agent's, and its tokens count all the same. */
  metered?: boolean;
  /** The edges into it, in the order in which they were found. The `link` floor adds to them. */
  causes: readonly Edge[];
}

/** What the `link` floor works out, in this order. No pass of `read` may go by any of it. */
interface Linked {
  /** Its place in the run's causal order. */
  index: number;
  step?: number;
  round?: number;
  /** The input that opened its round. */
  request?: Event;
  loop?: number;
  /** The wait, resume or world event that has set the agent going since that request. */
  wakeUp?: Event;
  effect?: Pick<Effect, "basis" | "reason" | "reversibility">;
  /** What an action acts on, which a retry shares. */
  target?: string;
  /** Its command or file, in short. */
  subject?: string;
  /** The ids of its files before they were resolved against the working directory. */
  asWritten?: string[];
  /** The places in a retriever's result of the documents that went no further, and the result without them. */
  dropped?: { by: Event; places: number[]; rest: Json };
  attempt?: number;
  retryOf?: Event;
  recoveredBy?: Event;
  /** The edges out of it. */
  consequences: readonly Edge[];
}

type Identity = Pick<Event, "id" | "ordinal" | "span" | "start" | "end">;

const NO_EDGES: readonly Edge[] = [];

export function newEvent(identity: Identity, reading: Reading, folded: readonly TraceRecord[]): Event {
  const event = eventOf(identity, reading);
  if (event.kind === "model") event.output ??= event.reply?.text;
  if (folded.length > 0 || announcedId(identity.span)) event.folded = [...folded];
  return event;
}

/**
 * Every field is there from the start, so that all events share one layout. Those that most passes look at come first,
 * where one read from memory brings them all.
 */
function eventOf({ id, ordinal, span, start, end }: Identity, reading: Reading): Recorded & Placed & Linked {
  return {
    kind: reading.kind ?? "other",
    index: -1,
    step: undefined,
    parent: undefined,
    ordinal,
    status: reading.status ?? "ok",
    details: reading.details,
    causes: NO_EDGES,
    consequences: NO_EDGES,
    span,
    requestedBy: undefined,
    effect: undefined,
    inferred: undefined,
    id,
    name: reading.name ?? span.name,
    start,
    end,
    input: reading.input,
    output: reading.output,
    error: reading.error,
    reply: reading.reply,
    role: reading.role,
    actor: reading.actor,
    thread: undefined,
    delegation: undefined,
    round: undefined,
    request: undefined,
    loop: undefined,
    target: undefined,
    subject: undefined,
    asWritten: undefined,
    attempt: undefined,
    retryOf: undefined,
    recoveredBy: undefined,
    reads: reading.reads,
    writes: reading.writes,
    usage: reading.usage,
    task: reading.task,
    goal: reading.goal,
    tags: reading.tags,
    callId: reading.callId,
    model: reading.model,
    provider: reading.provider,
    responseId: reading.responseId,
    prompt: reading.prompt,
    turns: reading.turns,
    embeds: reading.embeds,
    purpose: reading.purpose,
    metered: undefined,
    madeEarlier: undefined,
    dropped: undefined,
    finishReason: reading.finishReason,
    toolDefinitions: reading.toolDefinitions,
    partOfParent: reading.partOfParent,
    folded: undefined,
    foldedInto: undefined,
    wakeUp: undefined,
  } satisfies Event & Record<keyof Event, unknown>;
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

export const isFromSdk = ({ span }: Pick<Event, "span">): boolean => span.attributes[ATTR.stream] !== undefined;
/** Whether its tokens are its own. A wrapper repeats its children's. */
export const isMetered = (event: Event): boolean =>
  event.kind === "model" || event.kind === "embedding" || !!event.metered;
/** As much of its output as was passed on. */
export const resultOf = (event: Event): Json | undefined => event.dropped?.rest ?? event.output;
export const isEffect = (event: Event): boolean => event.effect !== undefined;
export const isError = (event: Event): boolean => event.status === "error";
/** A step that says more of itself than a framework's would. */
export const hasDetails = (event: Event): boolean => event.details !== undefined && isStep(event);

export function markInferred(event: Event, what: Inferred): void {
  if (!event.inferred?.includes(what)) amend(event, { inferred: event.inferred?.concat(what) ?? only(what) });
}

const only = remembered((what) => [what as Inferred]);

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
