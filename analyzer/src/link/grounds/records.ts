import { unique } from "../../common/collections.ts";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import type { Use } from "../values/use.ts";

/** A record may be looked at from several sides: the order, its parcel, its payments. */
const MAX_VIEWS = 3;
const MAX_SUBJECTS = 4;

/** Links an effect to each tool's latest lookup of the thing that it acts on. */
export function linkRecords(events: Stream<Event>, uses: Use[][]): void {
  const lookups = new UndoableMap<string, Event[]>();
  events.each((event) => {
    if (event.kind !== "tool" || (!event.effect && (event.status !== "ok" || event.output === undefined))) return;
    for (const subject of subjectsOf(event, uses[event.index])) {
      const earlier = lookups.get(subject) ?? [];
      if (!event.effect)
        lookups.set(subject, [...earlier.filter(({ name }) => name !== event.name), event].slice(-MAX_VIEWS));
      else
        for (const lookup of earlier.filter((lookup) => wasInHand(lookup, event)))
          addEdge(lookup, event, "grounds", { confidence: 0.8, relation: "acts-on", evidence: [{ value: subject }] });
    }
  });
}

/** The record or file that a call names, and the other ids among its own arguments. */
export function subjectsOf({ reads, writes }: Event, uses: Use[]): string[] {
  const resource = (writes ?? reads)?.[0]?.id.replace(/^(?:record|file):/, "");
  const ids = uses.filter(
    ({ whole, value, path }) => whole && value.type === "identifier" && path.lastIndexOf("/") <= 0,
  );
  return unique([resource, ...ids.map(({ value }) => value.text)]).slice(0, MAX_SUBJECTS);
}

/** Calls that were asked for together know nothing of each other, and a sub-agent knows only its own. */
export function wasInHand(result: Event, decision: Event): boolean {
  return (
    result.delegation === decision.delegation && (!result.requestedBy || result.requestedBy !== decision.requestedBy)
  );
}
