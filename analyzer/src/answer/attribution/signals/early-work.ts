import { flatMap, unique } from "../../../common/collections.ts";
import { type Event, isAction } from "../../../read/event.ts";
import { novelValues, programOf } from "../material.ts";
import { type Clue, earliestFirst, type Signal } from "./signal.ts";

/** Steps that commit the run to something: they write a program, bring in new facts, or change the world. */
export const earlyWork: Signal = (failure) => {
  const clue = (event: Event, reason: string): Clue => ({ event, strength: 1, reason });
  const words = flatMap(failure.speakers, (model) => {
    if (programOf(model)) return clue(model, "the agent wrote a program that later steps built on");
    return unique(novelValues(failure, model)).length >= 2
      ? clue(model, "the agent brought in new facts that later steps built on")
      : [];
  });
  const effects = failure.candidates.filter(
    (event) => isAction(event) && event.effect && event.status === "ok" && event.requestedBy?.reply?.calls.length !== 0,
  );
  return earliestFirst([...words, ...effects.map((event) => clue(event, "the agent committed to a change"))]);
};
