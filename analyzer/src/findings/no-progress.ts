import { groupBy } from "../collections.ts";
import { ancestorOf, type Event, isAction } from "../events/event.ts";

import type { Rule } from "./rule.ts";

const LOOPS = 5;

export const noProgress: Rule = {
  name: "no-progress",
  severity: "medium",
  advice: "Give the loop an exit: replan, ask a person, or stop.",
  *find({ events, effective }) {
    const stalls: Event[][] = [[]];
    let completion = 0;
    let round: number | undefined;
    for (const [loop, inside] of groupBy(events, (event) => event.loop)) {
      const actions = inside.filter(isAction);
      if (loop === undefined || actions.length === 0 || isWatching(actions[0])) continue;
      const declared = inside.findLast((event) => event.details?.progress?.after !== undefined)?.details?.progress
        ?.after;
      const advanced = declared === undefined ? actions.some((event) => effective.has(event)) : declared > completion;
      completion = Math.max(completion, declared ?? 0);
      if (advanced || actions[0].round !== round) stalls.push([]);
      if (!advanced) stalls[stalls.length - 1].push(actions[0]);
      round = actions[0].round;
    }
    for (const stall of stalls)
      if (stall.length >= LOOPS)
        yield { message: `began ${stall.length} loops in a row that got no further.`, events: stall };
  },
};

/** A loop that is meant to keep watch finds nothing new most of the time. */
function isWatching(action: Event): boolean {
  const loopClass = ancestorOf(action, ({ kind }) => kind === "loop")?.details?.loop?.class;
  return loopClass === "periodic" || loopClass === "event" || loopClass === "supervisory";
}
