// How the floors above look over a run without paying for all of it each time that it grows.

import { unique } from "../common/collections.ts";
import type { Stream } from "../common/flow.ts";
import { push, UndoableSet } from "../common/undo.ts";
import type { Event } from "../read/event.ts";
import type { Run } from "./run.ts";

/** A pass that a rule or an answer adds to the run's flow. What it gives is kept up to date in place. */
export type Survey<Found> = (events: Stream<Event>, run: Run) => Found;

/**
 * Each takes a function that is made once, as it is known by its identity. That must not rely on how an event was
 * recovered or approved, which a later step can change at any distance.
 */
export interface Surveys {
  survey<Found>(survey: Survey<Found>): Found;
  /** The events that pass the test. */
  where(test: (event: Event) => unknown): Event[];
  ofKind(...kinds: Event["kind"][]): Event[];
}

export function surveysOf(events: Stream<Event>, run: () => Run): Surveys {
  const results = new Map<unknown, unknown>();
  function started<Found>(key: unknown, survey: Survey<Found>): Found {
    if (!results.has(key)) results.set(key, survey(events, run()));
    return results.get(key) as Found;
  }
  const listing = (test: (event: Event) => unknown) => (): Event[] => {
    const found: Event[] = [];
    events.each((event) => test(event) && push(found, event));
    return found;
  };
  return {
    survey: (survey) => started(survey, survey),
    where: (test) => started(test, listing(test)),
    ofKind: (...kinds) =>
      started(
        kinds.join(),
        listing(({ kind }) => kinds.includes(kind)),
      ),
  };
}

/** The values that the events have, each once and in order. */
export function distinct<Value>(pick: (event: Event) => Value | undefined): (events: Stream<Event>) => Set<Value> {
  return (events) => {
    const values = new UndoableSet<Value>();
    events.each((event) => {
      const value = pick(event);
      if (value !== undefined) values.add(value);
    });
    return values;
  };
}

/** The events of several lists, each once and in the run's order. */
export function inOrder(...lists: Event[][]): Event[] {
  return unique(lists.flat()).sort((a, b) => a.index - b.index);
}
