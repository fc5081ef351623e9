import { append } from "@headwater/model";
import { joinText } from "../dialects/message-parts.ts";
import type { Message } from "../dialects/messages.ts";
import { type Event, eventInside, isStep } from "../event.ts";
import type { Gaps } from "../gaps.ts";

/** What an event holds, at any depth. */
interface Contents {
  last: Event;
  /** Sub-agents aside. */
  lastModel?: Event;
  hasTokens: boolean;
}

/**
 * Only model calls count tokens, since wrappers repeat their children's. So where a wrapper alone tells of model
 * calls or of their tokens, this makes those calls events, and gives the last of them the total.
 */
export function openWrappers(events: Event[], gaps: Gaps): Event[] {
  if (!events.some((event) => !isStep(event) && (event.reply || event.prompt || event.usage))) return events;
  const inModel = new Set<Event | undefined>();
  const mayRepeat = findBrokenTrees(events);
  const toolsByCall = new Map<string | undefined, Event>();
  for (const event of events) {
    if (event.kind === "model" || (event.kind === "other" && inModel.has(event.parent))) inModel.add(event);
    if (event.kind === "tool" && event.callId) toolsByCall.set(event.span.traceId + event.callId, event);
  }

  const before = new Map<Event, Event[]>();
  const after = new Map<Event, Event[]>();
  const contents = new Map<Event, Contents>();
  for (const event of events.toReversed()) {
    const held = contents.get(event) ?? { last: event, hasTokens: false };
    const isWrapper = (event.kind === "agent" || event.kind === "other") && !inModel.has(event) && !mayRepeat(event);
    if (isWrapper && !held.lastModel && (event.reply || (hasTokens(event) && !held.hasTokens))) {
      for (const [place, reply] of turnsOf(event).entries()) {
        const tool = toolsByCall.get(event.span.traceId + reply?.calls[0]?.id);
        held.lastModel = modelInside(event, place, tool?.start ?? event.end, reply);
        append(tool ? before : after, tool ?? held.last, held.lastModel);
        gaps.add("content-not-captured", NO_SPAN, held.lastModel);
      }
    }
    if (isWrapper && event.prompt && !held.lastModel) {
      gaps.add("content-not-captured", "The model calls of {n} are not in its trace.", event);
    }
    if (isWrapper && held.lastModel && hasTokens(event) && !held.hasTokens) {
      held.lastModel.usage = event.usage;
      held.hasTokens = true;
      gaps.add("content-not-captured", ONLY_TOTAL, held.lastModel);
    }
    if (!isStep(event)) event.usage = undefined;
    if (!event.parent) continue;

    const outer = contents.get(event.parent) ?? { last: held.last, hasTokens: false };
    contents.set(event.parent, outer);
    outer.lastModel ??= event.kind === "model" ? event : event.kind === "tool" ? undefined : held.lastModel;
    outer.hasTokens ||= held.hasTokens || (event.kind === "model" && hasTokens(event));
  }
  if (before.size + after.size === 0) return events;
  return events.flatMap((event) => [...(before.get(event) ?? []), event, ...(after.get(event) ?? [])]);
}

const NO_SPAN =
  "No span records the model calls of an agent, so {n} had to be read from its result. There may be more.";
const ONLY_TOTAL = "Tokens are reported only as an agent's total, which stands on its last model call ({n}).";

/** Tells whether model calls elsewhere in an event's trace, cut off by a missing parent, may be its own. */
function findBrokenTrees(events: Event[]): (event: Event) => boolean {
  const tops = new Map<Event | undefined, Event>();
  const topsWithModels = new Map<string, Set<Event | undefined>>();
  for (const event of events) {
    tops.set(event, tops.get(event.parent) ?? event);
    const { traceId } = event.span;
    if (event.kind === "model")
      topsWithModels.set(traceId, (topsWithModels.get(traceId) ?? new Set()).add(tops.get(event)));
  }
  return (event) => {
    const trees = topsWithModels.get(event.span.traceId);
    return trees !== undefined && trees.size > (trees.has(tops.get(event)) ? 1 : 0);
  };
}

function hasTokens({ usage }: Event): boolean {
  return Boolean(usage?.inputTokens || usage?.outputTokens);
}

/** One reply may be listed in pieces: its text, then each call. */
function turnsOf(wrapper: Event): (Message | undefined)[] {
  const turns: Message[] = [];
  let open: Message | undefined;
  for (const message of wrapper.turns?.() ?? []) {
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

function modelInside(wrapper: Event, place: number, at: bigint, reply: Message | undefined): Event {
  const { model, provider, embeds } = wrapper;
  const name = [embeds ? "embeddings" : "chat", model].filter(Boolean).join(" ");
  const reading = { kind: "model", name, model, provider, embeds, reply, output: reply?.text } as const;
  return Object.assign(eventInside(wrapper, `model${place}`, at, reading), { parent: wrapper });
}
