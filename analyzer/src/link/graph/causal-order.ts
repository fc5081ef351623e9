import Heap from "tinyqueue";
import { type Event, isStep } from "../../read/event.ts";
import type { Gaps } from "../../read/gaps.ts";
import type { Link } from "../../read/link.ts";
import { type Direction, Graph } from "./graph.ts";

/**
 * Numbers the events so that every cause comes before its consequences, and otherwise keeps their order.
 * Where links form a cycle, those that point back in time are left out and reported.
 */
export function orderByCause(events: Event[], links: Link[], gaps: Gaps): { events: Event[]; links: Link[] } {
  number(events);
  if (links.every(pointsForward)) return { events, links };

  const graph = new Graph(events.length, links);
  const outsideCycles = new Set([...peel(events, graph, "impact"), ...peel(events, graph, "causes")]);
  const kept = links.filter((link) => {
    if (pointsForward(link) || outsideCycles.has(link.from) || outsideCycles.has(link.to)) return true;
    gaps.add(
      "edge-cycle",
      "Dependencies among {n} formed a cycle. Those that point back in time were left out.",
      link.from,
      link.to,
    );
    return false;
  });
  const ordered = peel(events, new Graph(events.length, kept), "impact");
  number(ordered);
  return { events: ordered, links: kept };
}

function pointsForward(link: Link): boolean {
  return link.from.index < link.to.index;
}

function number(events: Event[]): void {
  let steps = 0;
  events.forEach((event, index) => {
    event.index = index;
    if (isStep(event)) event.step = ++steps;
  });
}

/** Kahn's sort, earliest first. It never reaches an event on a cycle, or beyond one. */
function peel(events: Event[], graph: Graph, direction: Direction): Event[] {
  const forward = direction === "impact";
  const waitingFor = events.map((event) => (forward ? graph.into(event) : graph.outOf(event)).length);
  const ready = new Heap(
    events.filter((event) => waitingFor[event.index] === 0),
    (a, b) => a.index - b.index,
  );
  const peeled: Event[] = [];
  for (let event = ready.pop(); event; event = ready.pop()) {
    peeled.push(event);
    for (const link of forward ? graph.outOf(event) : graph.into(event)) {
      const next = forward ? link.to : link.from;
      if (--waitingFor[next.index] === 0) ready.push(next);
    }
  }
  return peeled;
}
