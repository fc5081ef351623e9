import { groupBy } from "@headwater/model";
import { type Event, isAction } from "../../read/event.ts";

import type { Rule } from "./rule.ts";

const LOOPS = 5;
const WATCHES = new Set<unknown>(["periodic", "event", "supervisory"]);

export const noProgress: Rule = {
  name: "no-progress",
  severity: "medium",
  advice: "Give the loop an exit: replan, ask a person, or stop.",
  *find({ events, effective }) {
    const mayStall = (event: Event): boolean =>
      (isAction(event) && !effective.has(event)) || event.details?.progress?.after !== undefined;
    if (!events.some(mayStall)) return;
    const watching = watchingIn(events);
    const stalls: Event[][] = [[]];
    let completion = 0;
    let round: number | undefined;
    for (const [loop, inside] of groupBy(events, (event) => event.loop)) {
      const actions = inside.filter(isAction);
      if (loop === undefined || actions.length === 0 || watching.has(actions[0])) continue;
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

/** The loops that are meant to keep watch, and what they hold. Such a loop finds nothing new most of the time. */
function watchingIn(events: Event[]): Set<Event> {
  const children = groupBy(events, ({ parent }) => parent);
  const watching = new Set(events.filter(({ kind, details }) => kind === "loop" && WATCHES.has(details?.loop?.class)));
  for (const event of watching)
    for (const child of children.get(event) ?? []) if (child.kind !== "loop") watching.add(child);
  return watching;
}
