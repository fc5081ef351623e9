import { count } from "../../common/collections.ts";
import { type Event, isAction } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

const CALLS = 6;
const REPORTED_IDENTIFIERS = 5;

export const deliberationWithoutAction: Rule = {
  name: "deliberation-without-action",
  severity: "low",
  advice: "Cap the model calls between actions, or have the agent say what it lacks.",
  *find({ steps, uses }) {
    // Agents with no tools can only talk.
    if (!steps.some(isAction)) return;
    const streaks: Event[][] = [[]];
    for (const event of steps) {
      const streak = streaks[streaks.length - 1];
      const thinksOn =
        event.kind === "model" &&
        event.status === "ok" &&
        event.output &&
        !event.reply?.calls.length &&
        // A reply that is full of addresses reports on work that the trace does not record, such as browsing.
        count(uses[event.index], ({ value }) => value.type === "identifier") < REPORTED_IDENTIFIERS;
      if (thinksOn && (streak.length === 0 || (streak[0].actor === event.actor && streak[0].thread === event.thread)))
        streak.push(event);
      else if (streak.length > 0) streaks.push(thinksOn ? [event] : []);
    }
    for (const events of streaks)
      if (events.length >= CALLS)
        yield { message: `began ${events.length} model calls in a row with no action between them.`, events };
  },
};
