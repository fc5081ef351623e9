import { push, UndoableSet } from "../common/undo.ts";
import type { Survey } from "../link/surveys.ts";
import { type Event, isAction } from "../read/event.ts";

const COUNTED = new Set(["model", "tool", "validation", "recovery", "checkpoint"]);

/** Whether the event is of a kind that is either effective or wasted. */
export function isWork(event: Event): boolean {
  return COUNTED.has(event.kind);
}

export type IsEffective = (event: Event) => boolean;

/**
 * Tells the events that changed the world, brought new information or produced new evidence. A repeat with the same
 * input and the same result did not; nor did a model call that asked for nothing else.
 */
export const effectiveness: Survey<IsEffective> = (events, { repeats, alike }) => {
  const isNew: boolean[] = [];
  /** By event index. The same check says something new once the world has changed. */
  const occasions: (number | undefined)[] = [];
  const seen = new UndoableSet<string>();
  const now = { changes: 0 };
  const callOf = ({ index, status }: Event): string => `${alike[index].index} ${status} ${occasions[index]}`;
  const isCounted = (event: Event): boolean =>
    isWork(event) && !(event.kind === "tool" && /^(?:sleep|wait)$/i.test(event.name));
  const isComparable = (event: Event): boolean =>
    isCounted(event) &&
    (isAction(event)
      ? event.input !== undefined || event.output !== undefined
      : event.kind === "model" && !!event.output);

  events.each((event) => {
    const changed =
      event.effect && event.status !== "error" && repeats.get(event)?.execution !== "deduplicated" && isCounted(event);
    if (changed) now.changes++;
    push(occasions, event.kind === "validation" ? now.changes : event.kind === "model" ? event.round : 0);
    const first = alike[event.index];
    const mayRepeat = first !== event && isComparable(event);
    if (mayRepeat && isComparable(first)) seen.add(callOf(first));
    push(isNew, isCounted(event) && (changed || !mayRepeat || !seen.has(callOf(event))));
    if (mayRepeat) seen.add(callOf(event));
  }, now);

  return (event) => {
    if (event.kind !== "model") return isNew[event.index];
    const calls = event.consequences.filter(({ to }) => to.requestedBy === event);
    return (
      event.status !== "error" && (calls.length === 0 ? isNew[event.index] : calls.some(({ to }) => isNew[to.index]))
    );
  };
};
