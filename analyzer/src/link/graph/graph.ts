import { amend, type Stream } from "../../common/flow.ts";
import { assign, push } from "../../common/undo.ts";
import { type Edge, isStrong, withEdge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import type { Run } from "../run.ts";
import { Reach } from "./reach.ts";

export type Direction = "causes" | "impact";

/** Gives each event its consequences. Of links of one kind between the same events, the first stands. */
export function closeGraph(events: Stream<Event>): { repeatedEdges: Edge[] } {
  const repeatedEdges: Edge[] = [];
  events.each((event) => {
    const repeatedBefore = repeatedEdges.length;
    for (const edge of event.causes) {
      const { from, kind } = edge;
      const { consequences } = from;
      let at = consequences.length - 1;
      while (at >= 0 && consequences[at].to === event && consequences[at].kind !== kind) at--;
      if (at >= 0 && consequences[at].to === event) push(repeatedEdges, edge);
      // No later pass needs to know what an event went on to cause.
      else assign(from, { consequences: withEdge(consequences, edge) });
    }
    if (repeatedEdges.length === repeatedBefore) return;
    const isFirst = (edge: Edge): boolean => edge.from.consequences.lastIndexOf(edge) >= 0;
    amend(event, { causes: event.causes.filter(isFirst) });
  });
  return { repeatedEdges };
}

type Graph = Pick<Run, "events" | "cited">;

export function linksOf({ cited }: Graph, event: Event, direction: Direction): readonly Edge[] {
  const own = direction === "causes" ? event.causes : event.consequences;
  const added = cited?.[direction].get(event);
  return added ? own.concat(added) : own;
}

/** Everything reachable from `starts`. */
export function walk(graph: Graph, starts: Event[], direction: Direction, follows = isStrong): Reach {
  const reach = new Reach(graph.events.length);
  for (const start of starts) reach.add(start);
  for (const event of reach.events) {
    for (const edge of linksOf(graph, event, direction))
      if (follows(edge)) reach.add(direction === "causes" ? edge.from : edge.to, edge);
  }
  return reach;
}
