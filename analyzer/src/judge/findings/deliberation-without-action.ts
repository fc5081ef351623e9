import { count } from "../../common/collections.ts";
import { push } from "../../common/undo.ts";
import type { Survey } from "../../link/surveys.ts";
import { type Event, isAction } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

const CALLS = 6;
const REPORTED_IDENTIFIERS = 5;

export const deliberationWithoutAction: Rule = {
  name: "deliberation-without-action",
  finds: "One agent made six model calls in a row, in a run that has tools.",
  severity: "low",
  basis: "inferred",
  advice: "Cap the model calls between actions, or have the agent say what it lacks.",
  // Agents with no tools can only talk.
  find: ({ where, survey }) =>
    (where(isAction).length > 0 ? survey(longStreaks) : []).map((events) => ({
      message: `began ${events.length} model calls in a row with no action between them.`,
      events,
    })),
};

const longStreaks: Survey<Event[][]> = (events, { uses }) => {
  const streaks: Event[][] = [];
  const now: { streak: Event[] } = { streak: [] };
  events.each((event) => {
    if (!event.step) return;
    const thinksOn =
      event.kind === "model" &&
      event.status === "ok" &&
      event.output &&
      !event.reply?.calls.length &&
      // A reply that is full of addresses reports on work that the trace does not record, such as browsing.
      count(uses[event.index], ({ value }) => value.type === "identifier") < REPORTED_IDENTIFIERS;
    const [first] = now.streak;
    if (first && !(thinksOn && first.actor === event.actor && first.thread === event.thread)) now.streak = [];
    if (thinksOn && now.streak.push(event) === CALLS) push(streaks, now.streak);
  }, now);
  return streaks;
};
