import { append } from "@headwater/model";
import { amend, Expected, type Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import { joinText, type Message, readTurns } from "../dialects/messages.ts";
import { type Event, eventInside, isStep } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { isRootWithMessages, readRootMessages, type Turn } from "./root-messages.ts";
import { subtreesOf } from "./subtrees.ts";

/** What an event holds, at any depth. */
interface Contents {
  last: Event;
  /** Sub-agents aside. */
  lastModel?: Event;
  hasTokens: boolean;
  hasSteps?: boolean;
}

const tellsOfCalls = (event: Event): boolean =>
  !isStep(event) && (Boolean(event.reply || event.prompt || event.usage) || isRootWithMessages(event));

/**
 * Only model calls count tokens, since wrappers repeat their children's. So where a wrapper alone tells of model
 * calls or of their tokens, this makes those calls events, and gives the last of them the total.
 */
export function openWrappers(events: Stream<Event>, gaps: Gaps): Stream<Event> {
  if (!events.mayHave(tellsOfCalls)) return events;
  const mayRepeat = findBrokenTrees(events);
  const inModel = new UndoableSet<Event | undefined>();
  events.each((event) => {
    if (event.kind === "model" || (event.kind === "other" && inModel.has(event.parent))) inModel.add(event);
  });
  const { tiedTo } = subtreesOf(events, (event) => (tellsOfCalls(event) ? event : undefined));
  const isWrapper = (event: Event): boolean =>
    (event.kind === "agent" || event.kind === "other") && !inModel.has(event) && !mayRepeat(event);
  return events.map((batch) => open(batch, isWrapper, gaps), { tiedTo });
}

function open(events: Event[], isWrapper: (event: Event) => boolean, gaps: Gaps): Event[] {
  const toolsByCall = new Map<string | undefined, Event>();
  for (const event of events)
    if (event.kind === "tool" && event.callId) toolsByCall.set(event.span.traceId + event.callId, event);
  const before = new Map<Event, Event[]>();
  const after = new Map<Event, Event[]>();
  const contents = new Map<Event, Contents>();
  const lacks: [message: string, event: Event][] = [];
  for (const event of events.toReversed()) {
    const held = contents.get(event) ?? { last: event, hasTokens: false };
    const wraps = tellsOfCalls(event) && isWrapper(event);
    const told =
      wraps && !held.hasSteps && !event.reply && isRootWithMessages(event) ? readRootMessages(event) : undefined;
    if (told?.request && told.turns.length === 0) {
      const reading = { kind: "input", name: "user", role: "person", input: told.request } as const;
      append(after, event, eventInside(event, "request", event.start, reading));
    }
    if (wraps && !held.lastModel && (told?.turns.length || event.reply || (hasTokens(event) && !held.hasTokens))) {
      const turns: Turn[] = told?.turns.length ? told.turns : turnsOf(event).map((reply) => ({ reply }));
      for (const [place, turn] of turns.entries()) {
        const tool = toolsByCall.get(event.span.traceId + turn.reply?.calls[0]?.id);
        const beside = tool ?? held.last;
        held.lastModel = modelInside(event, place, tool?.start ?? event.end, turn, beside);
        append(tool ? before : after, beside, held.lastModel);
        lacks.push([NO_SPAN, held.lastModel]);
      }
    }
    if (wraps && (event.prompt || told?.request) && !held.lastModel)
      lacks.push(["The model calls of {n} are not in its trace.", event]);
    if (wraps && held.lastModel && hasTokens(event) && !held.hasTokens) {
      amend(held.lastModel, { usage: event.usage });
      held.hasTokens = true;
      lacks.push([ONLY_TOTAL, held.lastModel]);
    }
    if (!isStep(event) && event.usage) amend(event, { usage: undefined });
    if (!event.parent) continue;

    const outer = contents.get(event.parent) ?? { last: held.last, hasTokens: false };
    contents.set(event.parent, outer);
    outer.lastModel ??= event.kind === "model" ? event : event.kind === "tool" ? undefined : held.lastModel;
    outer.hasSteps ||= held.hasSteps || isStep(event);
    outer.hasTokens ||= held.hasTokens || (event.kind === "model" && hasTokens(event));
  }
  for (const [message, event] of lacks.sort(([, a], [, b]) => a.ordinal - b.ordinal))
    gaps.add("content-not-captured", message, event);
  if (before.size + after.size === 0) return events;
  return events.flatMap((event) => [...(before.get(event) ?? []), event, ...(after.get(event) ?? [])]);
}

const IN_TOTAL = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

const NO_SPAN =
  "No span records the model calls of an agent, so {n} had to be read from its result. There may be more.";
const ONLY_TOTAL = "Tokens are reported only as an agent's total, which stands on its last model call ({n}).";

/** Tells whether model calls elsewhere in an event's trace, cut off by a missing parent, may be its own. */
function findBrokenTrees(events: Stream<Event>): (event: Event) => boolean {
  const tops = new UndoableMap<Event | undefined, Event>();
  /** By trace. Two are enough to tell. */
  const topsWithModels = new UndoableMap<string, Event[]>();
  const mayRepeat = (event: Event): boolean =>
    topsWithModels.get(event.span.traceId)?.some((top) => top !== tops.get(event)) ?? false;
  const expected = new Expected();
  events.each((event) => {
    const { traceId } = event.span;
    const top = tops.get(event.parent) ?? event;
    const known = topsWithModels.get(traceId) ?? [];
    tops.set(event, top);
    if (tellsOfCalls(event) && !mayRepeat(event))
      for (const trees of [1, 2]) expected.add(`${traceId} ${trees}`, event);
    if (event.kind !== "model" || known.length === 2 || known.includes(top)) return;
    topsWithModels.set(traceId, [...known, top]);
    expected.arrive(`${traceId} ${known.length + 1}`);
  });
  return mayRepeat;
}

function hasTokens({ usage }: Event): boolean {
  return Boolean(usage?.inputTokens || usage?.outputTokens);
}

/** One reply may be listed in pieces: its text, then each call. */
function turnsOf(wrapper: Event): (Message | undefined)[] {
  const turns: Message[] = [];
  let open: Message | undefined;
  for (const message of readTurns(wrapper.turns)) {
    if (message.role !== "assistant") {
      for (const result of message.results) open?.results.push(result);
    } else if (open && open.calls.length === 0) {
      Object.assign(open, { ...message, text: joinText([open.text, message.text]) });
    } else {
      open = message;
      turns.push(message);
    }
  }
  return turns.length > 0 ? turns : [wrapper.reply];
}

function modelInside(wrapper: Event, place: number, at: bigint, turn: Turn, beside: Event): Event {
  const { provider, embeds } = wrapper;
  const { reply, prompt, model = wrapper.model } = turn;
  // A stated total also covers the calls that left no message, so it replaces the counts of each.
  const usage = turn.usage && hasTokens(wrapper) ? IN_TOTAL : turn.usage;
  const name = [embeds ? "embeddings" : "chat", model].filter(Boolean).join(" ");
  const reading = { kind: "model", name, model, provider, embeds, prompt, reply, usage, output: reply?.text } as const;
  return Object.assign(eventInside(wrapper, `model${place}`, at, reading), {
    parent: wrapper,
    ordinal: beside.ordinal,
  });
}
