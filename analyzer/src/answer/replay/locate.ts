// Where a step stands in a prompt: as a message of its own, or pasted into others, as retrieved documents often are.
import type { Behavior } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";
import { type Event, resultOf } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";
import { type Passage, passagesIn } from "./passages.ts";
import type { Rebuilt } from "./rebuild.ts";
import { holdsPhrase, sentencesIn } from "./wording.ts";

export interface Located {
  passages: Passage[];
  /** Other passages with a value of the action that its pasted result holds. They may or may not have come from it. */
  doubtful: Passage[];
}

/** Shorter words may stand in a prompt by chance. */
const QUOTED_LENGTH = 20;

const isDistinctive = (value: string): boolean => value.length > 2 && /[\d@]/.test(value);

export function locator({ request: { messages }, events }: Rebuilt, action: Behavior): (event: Event) => Located {
  const given = messages.map(({ role }, at) => (role === "assistant" ? [] : passagesIn(messages, at)));
  const written = given.flatMap((passages, at) => (messages[at].role === "tool" ? [] : passages));
  const actedOn = [...leavesOf(action.with).map(({ value }) => `${value}`), ...(action.says ?? [])].filter(
    (value) => value.length > 2,
  );
  const find = (event: Event): Located => {
    if (events.includes(event))
      return { passages: given.flatMap((passages, at) => (events[at] === event ? passages : [])), doubtful: [] };
    if (event.kind === "input" || event.kind === "model") return { passages: [], doubtful: [] };
    const asked = textOf(event.input);
    const parts = leavesOf(resultOf(event))
      .flatMap(({ key, value }) => sentencesIn(`${value}`).map((sentence) => ({ key, quote: sentence.trim() })))
      .filter(({ quote }) => !asked.includes(quote));
    const long = parts.filter(({ quote }) => quote.length >= QUOTED_LENGTH);
    const short = parts.filter(({ quote }) => quote.length < QUOTED_LENGTH && isDistinctive(quote));
    const isLater = ({ message }: Passage): boolean => (events[message]?.index ?? Infinity) > event.index;
    // A short value is taken as pasted where it stands alone, or after its field's name.
    const hasShort = (text: string): boolean =>
      short.some(
        ({ key, quote }) => text === quote || (key && text.includes(quote) && holdsPhrase(text, `${key} ${quote}`)),
      );
    const passages = written.filter(
      (passage) =>
        long.some(({ quote }) => passage.text.includes(quote)) || (isLater(passage) && hasShort(passage.text)),
    );
    const result = parts.map(({ quote }) => quote).join("\n");
    const held = actedOn.filter((value) => holdsPhrase(result, value));
    const doubtful = written.filter(
      (passage) =>
        (isLater(passage) || passages.some(({ message }) => message === passage.message)) &&
        !passages.includes(passage) &&
        held.some((value) => holdsPhrase(passage.text, value)),
    );
    return { passages, doubtful };
  };
  const found = new Map<Event, Located>();
  return (event) => found.get(event) ?? (found.set(event, find(event)).get(event) as Located);
}

/** What earlier steps pasted into the system messages that open the prompt, in its order. */
export function pastedIntoSystem(run: Run, rebuilt: Rebuilt & { call: Event }, action: Behavior): string[] {
  const { call, request, events } = rebuilt;
  const opening = request.messages.findIndex(({ role }) => role !== "system");
  if (opening <= 0) return [];
  const locate = locator({ ...rebuilt, request: { messages: request.messages.slice(0, opening) } }, action);
  const passages = run.steps
    .filter((step) => step.index < call.index && !events.includes(step))
    .flatMap((step) => [...locate(step).passages, ...locate(step).doubtful]);
  return unique(passages)
    .sort((a, b) => a.message - b.message || a.place - b.place)
    .map(({ text }) => text);
}
