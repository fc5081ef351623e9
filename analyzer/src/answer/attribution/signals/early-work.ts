import { listed } from "@headwater/model";
import { flatMap, unique } from "../../../common/collections.ts";
import { quoted } from "../../../link/phrases.ts";
import { type Event, isAction } from "../../../read/event.ts";
import { novelValues, programOf } from "../material.ts";
import { type Clue, earliestFirst, type Signal } from "./signal.ts";

/** Steps that commit the run to something: they write a program, bring in new facts, or change the world. */
export const earlyWork: Signal = (failure) => {
  const clue = (event: Event, reason: string): Clue => ({ event, strength: 1, reason });
  const words = flatMap(failure.speakers, (model) => {
    if (programOf(model)) return clue(model, "the agent wrote a program");
    const facts = unique(novelValues(failure, model)).map((text) => quoted(text, 40));
    return facts.length >= 2 ? clue(model, `the agent was the first to state ${listed(facts, 2)}`) : [];
  });
  const effects = failure.candidates.filter(
    (event) => isAction(event) && event.effect && event.status === "ok" && event.requestedBy?.reply?.calls.length !== 0,
  );
  return earliestFirst([...words, ...effects.map((event) => clue(event, "the agent changed something"))]);
};
