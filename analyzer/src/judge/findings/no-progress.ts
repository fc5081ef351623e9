import { push, UndoableSet, willChange } from "../../common/undo.ts";
import type { Survey } from "../../link/surveys.ts";
import { type Event, isAction } from "../../read/event.ts";
import { effectiveness } from "../effective.ts";

import type { Rule } from "./rule.ts";

const LOOPS = 5;
const WATCHES = new Set<unknown>(["periodic", "event", "supervisory"]);

export const noProgress: Rule = {
  name: "no-progress",
  finds: "Five loops in one round had no effective action, or no gain in declared completion.",
  severity: "medium",
  basis: "inferred",
  advice: "Give the loop an exit: replan, ask a person, or stop.",
  *find({ survey }) {
    const stalls: Event[][] = [[]];
    let completion = 0;
    let round: number | undefined;
    for (const loop of survey(loops)) {
      if (!loop.first || loop.watches) continue;
      const advanced = loop.declared === undefined ? loop.isEffective : loop.declared > completion;
      completion = Math.max(completion, loop.declared ?? 0);
      if ((advanced || loop.round !== round) && stalls[stalls.length - 1].length > 0) stalls.push([]);
      if (!advanced) stalls[stalls.length - 1].push(loop.first);
      round = loop.round;
    }
    for (const stall of stalls)
      if (stall.length >= LOOPS)
        yield {
          message: `began ${stall.length} loops in a row that got no further.`,
          events: stall,
          // It may be waiting for something, as it should.
          severity: stall.some(({ name }) => /sleep|wait/i.test(name)) ? "low" : "medium",
        };
  },
};

interface Loop {
  /** Its first action, and that one's round. */
  first?: Event;
  round?: number;
  /** It is meant to keep watch, and so finds nothing new most of the time. */
  watches?: boolean;
  isEffective: boolean;
  /** The progress that it last declared. */
  declared?: number;
}

const loops: Survey<Loop[]> = (events, { survey }) => {
  const isEffective = survey(effectiveness);
  const found: Loop[] = [];
  const watching = new UndoableSet<Event | undefined>();
  events.each((event) => {
    const { kind, details, parent, round } = event;
    if (kind === "loop" ? WATCHES.has(details?.loop?.class) : watching.has(parent)) watching.add(event);
    if (event.loop === undefined) return;
    const loop = willChange(found[event.loop - 1] ?? push(found, { isEffective: false }));
    loop.declared = details?.progress?.after ?? loop.declared;
    if (!isAction(event)) return;
    if (!loop.first) Object.assign(loop, { first: event, round, watches: watching.has(event) });
    loop.isEffective ||= isEffective(event);
  });
  return found;
};
