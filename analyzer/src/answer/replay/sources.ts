// The few steps that are worth removing from a prompt, and where each stands in it.
import { type Behavior, type Finding, InputError, oneLine, type ProposedSource, stepName } from "@headwater/model";
import { count, unique } from "../../common/collections.ts";
import { proseOf, stemsOf } from "../../link/grounds/sentences.ts";
import type { Run } from "../../link/run.ts";
import { holdersOf } from "../../link/values/use.ts";
import { isStrong } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { steeringOf } from "../steering.ts";
import { locator } from "./locate.ts";
import type { Passage } from "./passages.ts";
import type { Rebuilt } from "./rebuild.ts";
import { tokensOf } from "./wording.ts";

export interface Source extends ProposedSource {
  passages: Passage[];
  /** The place in `passages` of the one to try first, if one stands out. */
  likeliest?: number;
  /** Values of the action that it holds stay in the prompt without it, so it cannot be shown not to be needed. */
  valuesRemain: boolean;
}

const MOST_SOURCES = 8;
/** How many of the latest results that are no message of their own are looked for inside the messages. */
const MOST_PASTED = 20;

/** `acting` is the step that carries the decision out. With `chosen`, those are the sources. */
export function sourcesFor(
  run: Run,
  findings: Finding[],
  acting: Event,
  rebuilt: Rebuilt & { call: Event },
  action: Behavior,
  chosen?: Event[],
): { sources: Source[]; untested: number } {
  const { call, request, events } = rebuilt;
  const { messages } = request;
  const own = findings.filter(({ events: [first] }) => first === acting.id || first === call.id);
  const said = textOf(acting.kind === "tool" ? [acting.name, acting.input ?? ""] : acting.output);
  const hint = [said, ...own.map((finding) => steeringOf(run, finding)?.words ?? "")].join("\n");
  const located = locator(rebuilt, action);
  const locate = (event: Event): Passage[] => located(event).passages;
  const reasons = new Map<Event, string>();
  const propose = (event: Event | undefined, reason: string): void => {
    if (event && event.index < call.index && !reasons.has(event)) reasons.set(event, reason);
  };

  for (const { events: cited } of own)
    for (const id of cited.slice(1, 3)) propose(run.withId(id), "a finding cites it");
  const linked = [...acting.causes, ...call.causes].filter(isStrong);
  const isFetched = ({ kind }: Event): boolean => kind !== "input";
  for (const wanted of [isFetched, () => true]) {
    for (const use of run.uses[acting.index])
      for (const holder of holdersOf(use).filter(wanted)) propose(holder, `it holds "${oneLine(use.value.text, 40)}"`);
    for (const { from } of linked)
      if (wanted(from) && from.kind !== "input") propose(from, "the graph links it to the decision");
  }
  const pasted = run.steps.filter((step) => step.index < call.index && step.kind === "tool" && !events.includes(step));
  // A result that was pasted into a message says more than the whole message does.
  for (const event of pasted.slice(-MOST_PASTED).reverse()) propose(event, "it was pasted into the prompt");
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  for (const event of events.slice(lastReply + 1))
    if (event?.role !== "system") propose(event, "the model had just received it");
  const results = unique(events.filter((_, at) => messages[at].role === "tool"));
  const wanted = stemsOf(hint);
  const overlap = new Map(
    results.map((event) => [event, count([...stemsOf(proseOf(event.output))], (stem) => wanted.has(stem))]),
  );
  const byOverlap = (a: Event, b: Event): number => (overlap.get(b) ?? 0) - (overlap.get(a) ?? 0) || b.index - a.index;
  for (const event of results.sort(byOverlap)) propose(event, "it is a result in the prompt");
  for (const { from } of linked)
    propose(from, from.role === "system" ? "it speaks of this tool" : "the graph links it to the decision");
  for (const event of events.toReversed()) propose(event, "it is in the prompt");

  const present = [...reasons.keys()].filter((event) => locate(event).length > 0);
  const absent = chosen?.find((event) => locate(event).length === 0);
  if (absent)
    throw new InputError(
      `Nothing that ${stepName(absent)} gave the model is in the prompt of ${stepName(call)}, so it cannot be removed.`,
    );
  const sources = (chosen ?? present.slice(0, MOST_SOURCES)).map((event) => ({
    event: event.id,
    name: sourceName(event),
    reason: chosen ? "you named it" : (reasons.get(event) ?? ""),
    passages: locate(event),
    likeliest: likeliestOf(locate(event), hint),
    valuesRemain: located(event).doubtful.length > 0,
  }));
  return { sources, untested: count(present, ({ id }) => !sources.some(({ event }) => event === id)) };
}

export function sourceName({ kind, role, name, actor, step }: Event): string {
  const whose = role === "person" ? "the user's" : actor ? `${oneLine(actor, 40)}'s` : "an agent's";
  const isMessage = kind === "input" || kind === "model" || kind === "output";
  const what =
    role === "system" ? "the system prompt" : isMessage ? `${whose} message` : `the result of ${oneLine(name, 60)}`;
  return step === undefined ? what : `${what} (step ${step})`;
}

/** The passage that shares most with the action. Its rarer words count for more. */
function likeliestOf(passages: Passage[], hint: string): number | undefined {
  const wordsOf = (text: string): string[] =>
    unique(
      tokensOf(text)
        .filter((token) => token.length > 2)
        .map((token) => (/\d/.test(token) ? token : token.slice(0, 5))),
    );
  const wanted = new Set(wordsOf(hint));
  const shared = passages.map(({ text }) => wordsOf(text).filter((word) => wanted.has(word)));
  const holders = new Map<string, number>();
  for (const word of shared.flat()) holders.set(word, (holders.get(word) ?? 0) + 1);
  const scores = shared.map((words) => words.reduce((sum, word) => sum + 1 / (holders.get(word) ?? 1), 0));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? scores.indexOf(best) : undefined;
}
