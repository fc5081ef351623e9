import type { TraceRecord } from "@headwater/model";
import { amend, reconsider, type Stream } from "../../common/flow.ts";
import { greatest } from "../../common/numbers.ts";
import { UndoableMap } from "../../common/undo.ts";
import { eventName } from "../dialects/fields.ts";
import { promptIdOf } from "../dialects/gemini-cli.ts";
import { fillReading } from "../dialects/index.ts";
import { type Event, isFromSdk, survivorOf } from "../event.ts";
import { CLOCK_TOLERANCE } from "./record-gaps.ts";
import { findWrappedTools } from "./wrapped-tools.ts";

/** Makes one event of a call that was recorded twice: by two instrumentations, or by a span and a log record. */
export function foldTwins(events: Stream<Event>): Stream<Event> {
  if (events.mayHave(({ parent }) => parent?.kind === "model" || parent?.kind === "tool")) foldNested(events);

  const latest = new UndoableMap<string, Event>();
  events.each((event) => {
    for (const mark of event.foldedInto ? [] : marksOf(event)) {
      const earlier = latest.get(mark);
      const a = earlier && survivorOf(earlier);
      const b = survivorOf(event);
      if (!a || a === b || !isSeenAgain(a, b, mark)) latest.set(mark, event);
      else if (isLog(a) && (!isLog(b) || (a.start === a.end && mark.startsWith("prompt")))) fold(b, a);
      else fold(a, b);
    }
  });

  if (events.mayHave(isFromSdk)) findWrappedTools(events, fold);

  return events.map((batch) => {
    const kept = batch.filter(({ foldedInto }) => !foldedInto);
    for (const event of kept) if (event.parent?.foldedInto) amend(event, { parent: survivorOf(event.parent) });
    return kept;
  });
}

/** For a model or tool call, and the events that only plumbing separates from it. */
function foldNested(events: Stream<Event>): void {
  const holders = new UndoableMap<Event | undefined, Event>();
  const inside = new UndoableMap<Event, Event[]>();
  events.each((event) => {
    const holder = holders.get(event.parent);
    if (holder && (event.kind !== "other" || event.partOfParent) && isSameCall(holder, event)) {
      inside.append(holder, event);
      reconsider(holder);
    }
    if (event.kind === "model" || event.kind === "tool") holders.set(event, event);
    else if (holder && event.kind === "other") holders.set(event, holder);
  });

  const foldInto = (outer: Event): void => {
    const twins = inside.get(outer)?.filter((inner) => isSameCall(outer, inner)) ?? [];
    const spans = twins.filter((inner) => !isLog(inner) && !inner.partOfParent);
    // Around several calls, a span is the twin of the one that succeeded after retries, or else only a wrapper.
    const rivals = spans.length > 1 ? spans.filter((inner) => inner.status !== "error") : spans;
    if (rivals.length > 1 && outer.kind === "model") amend(outer, { kind: "other" });
    const others = new Set(rivals.length === 1 ? spans.filter((inner) => inner !== rivals[0]) : spans);
    if (outer.kind !== "other") for (const twin of twins) if (!others.has(twin)) fold(outer, twin);
  };
  events.inBatches(
    (batch) =>
      batch
        .filter((event) => inside.has(event))
        .reverse()
        .forEach(foldInto),
    {
      tiedTo: (event) => greatest(inside.get(event)?.map(({ ordinal }) => ordinal) ?? []),
    },
  );
}

function isSameCall(outer: Event, inner: Event): boolean {
  if (inner.partOfParent) return true;
  if (outer.kind !== inner.kind) return false;
  if (outer.kind === "model") return outer.embeds === inner.embeds && !(isLog(inner) && answersDiffer(outer, inner));
  if (outer.callId && inner.callId) return outer.callId === inner.callId;
  // LlamaIndex traces both a method and the private one that does its work.
  if (inner.name !== outer.name && inner.name.replace("._", ".") === outer.name) return true;
  // A client may prefix an MCP tool's name with its server's.
  const isNamedAlike = outer.name === inner.name || outer.name.endsWith(`_${inner.name}`);
  // Within one instrumentation, that is a tool which calls itself.
  const [a, b] = [outer.span, inner.span];
  return isNamedAlike && (a.scope.name !== b.scope.name || a.kind !== b.kind);
}

/** What two records of one call would share, wherever they sit. */
function marksOf({ kind, callId, responseId, usage, span }: Event): string[] {
  if (kind === "tool") return callId ? [`call ${callId}`] : [];
  if (kind !== "model") return [];
  const promptId = promptIdOf(span);
  if (promptId) return [`prompt ${promptId}`];
  const tokens = usage?.inputTokens ? [`tokens ${usage.inputTokens} ${usage.outputTokens}`] : [];
  return responseId ? [`response ${responseId}`, ...tokens] : tokens;
}

/** Ids get reused and counts coincide, so the two must also come from different sources at the same time. */
function isSeenAgain(a: Event, b: Event, mark: string): boolean {
  if (sameSource(a.span, b.span) || answersDiffer(a, b)) return false;
  if (mark.startsWith("prompt")) return beginTogether(a, b);
  const overlap = Math.min(Number(a.end - b.start), Number(b.end - a.start));
  if (isLog(a) || isLog(b)) return overlap > -LOG_DELAY;
  if (!mark.startsWith("tokens")) return overlap > -CLOCK_TOLERANCE;
  // A dump may name no scopes.
  return overlap > 0 && (a.span.scope.name === "" || a.span.scope.name !== b.span.scope.name);
}

/** How long after a call its log record may be written. */
const LOG_DELAY = 1e9;

/** A call has one record of each sort, and the next call for the same prompt may begin at once. */
function beginTogether(a: Event, b: Event): boolean {
  const [ofA, ofB] = [a, b].map(({ span, folded = [] }) => [span, ...folded]);
  const isRepeated = ofA.some((one) => ofB.some((other) => sameSource(one, other)));
  return !isRepeated && Math.abs(Number(a.start - b.start)) < LOG_DELAY;
}

function sameSource(a: TraceRecord, b: TraceRecord): boolean {
  return a.signal === b.signal && a.scope.name === b.scope.name && eventName(a, "") === eventName(b, "");
}

function answersDiffer(a: Event, b: Event): boolean {
  return a.responseId !== undefined && b.responseId !== undefined && a.responseId !== b.responseId;
}

function isLog(event: Event): boolean {
  return event.span.signal === "log";
}

const listsMessages = ({ span, folded = [] }: Event): boolean =>
  [span, ...folded].some(({ attributes }) => "llm.input_messages.0.message.role" in attributes);

function fold(into: Event, twin: Event): void {
  const kept = { ...into, usage: into.usage && { ...into.usage }, details: into.details && { ...into.details } };
  // A framework may catch a tool's error and hand it to the model as a result. A model that replied has not failed.
  if (twin.status === "error" && kept.status === "ok" && !kept.reply) kept.status = "error";
  // The inner span is nearer the provider. An outer count may be an estimate, or a total.
  const counted = isLog(twin) ? undefined : twin.usage?.inputTokens;
  if (counted !== undefined && counted !== kept.usage?.inputTokens) kept.usage = { ...twin.usage };
  if (twin.reply?.calls.length && !kept.reply?.calls.length) kept.reply = twin.reply;
  // A framework may record the template that it was given, or its objects, in place of the messages that it sent.
  if (twin.prompt && listsMessages(twin) && !listsMessages(into)) kept.prompt = twin.prompt;
  if (isLog(twin) && twin.input !== undefined) kept.input = twin.input;
  kept.model = twin.model ?? kept.model;
  kept.provider = twin.provider ?? kept.provider;
  const { span, id, parent, folded = [], inferred, partOfParent, error, ...reading } = twin;
  fillReading(kept, { ...reading, error: kept.status === "error" ? error : undefined });
  // What our own SDK declares, such as causes, is read from an event's span.
  const declares = isFromSdk(twin) && !isFromSdk(kept);
  kept.folded = [...(kept.folded ?? []), declares ? kept.span : span, ...folded];
  amend(into, declares ? { ...kept, span, id } : kept);
  amend(twin, { foldedInto: into });
}
