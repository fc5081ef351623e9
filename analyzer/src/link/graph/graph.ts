import { amend, type Stream } from "../../common/flow.ts";
import { assign, push } from "../../common/undo.ts";
import type { Event } from "../../read/event.ts";
import { isStrong, type Link, withLink } from "../../read/link.ts";
import { Reach } from "./reach.ts";

export type Direction = "causes" | "impact";

/** Gives each event its consequences. Of links of one kind between the same events, the first stands. */
export function closeGraph(events: Stream<Event>): { repeatedLinks: Link[] } {
  const repeatedLinks: Link[] = [];
  events.each((event) => {
    const repeatedBefore = repeatedLinks.length;
    for (const link of event.causes) {
      const { from, kind } = link;
      const { consequences } = from;
      let at = consequences.length - 1;
      while (at >= 0 && consequences[at].to === event && consequences[at].kind !== kind) at--;
      if (at >= 0 && consequences[at].to === event) push(repeatedLinks, link);
      // No later pass needs to know what an event went on to cause.
      else assign(from, { consequences: withLink(consequences, link) });
    }
    if (repeatedLinks.length === repeatedBefore) return;
    const isFirst = (link: Link): boolean => link.from.consequences.lastIndexOf(link) >= 0;
    amend(event, { causes: event.causes.filter(isFirst) });
  });
  return { repeatedLinks };
}

/** Everything reachable from `starts`. */
export function walk(
  { events }: { events: Event[] },
  starts: Event[],
  direction: Direction,
  follows = isStrong,
): Reach {
  const reach = new Reach(events.length);
  for (const start of starts) reach.add(start);
  for (const event of reach.events) {
    for (const link of direction === "causes" ? event.causes : event.consequences)
      if (follows(link)) reach.add(direction === "causes" ? link.from : link.to, link);
  }
  return reach;
}
