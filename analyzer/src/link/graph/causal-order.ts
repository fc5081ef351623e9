import { groupBy } from "@headwater/model";
import Heap from "tinyqueue";
import { amend, type Stream } from "../../common/flow.ts";
import { greatest } from "../../common/numbers.ts";
import type { Edge } from "../../read/edge.ts";
import { type Event, isStep } from "../../read/event.ts";
import type { Gaps } from "../../read/gaps.ts";

/**
 * Numbers the events so that every cause comes before its consequences, and otherwise keeps their order.
 * Where links form a cycle, those that point back in time are left out and reported.
 */
export function orderByCause(events: Stream<Event>, gaps: Gaps): Stream<Event> {
  const next = { index: 0, step: 1 };
  const number = (batch: Event[]): Event[] => {
    for (const event of batch) amend(event, { index: next.index++, step: isStep(event) ? next.step++ : undefined });
    return batch;
  };
  const order = (batch: Event[]): Event[] => {
    const first = { ...next };
    if (number(batch).every(({ causes }) => causes.every(pointsForward))) return batch;
    breakCycles(batch, gaps);
    Object.assign(next, first);
    return number(peel(batch, "from", "to"));
  };
  return events.map(order, { state: next, tiedTo: ({ causes }) => greatest(causes.map(({ from }) => from.ordinal)) });
}

function pointsForward(edge: Edge): boolean {
  return edge.from.index < edge.to.index;
}

function breakCycles(events: Event[], gaps: Gaps): void {
  const outsideCycles = new Set([...peel(events, "from", "to"), ...peel(events, "to", "from")]);
  const isKept = (edge: Edge): boolean =>
    pointsForward(edge) || outsideCycles.has(edge.from) || outsideCycles.has(edge.to);
  for (const event of events.filter(({ causes }) => !causes.every(isKept))) {
    const message = "Dependencies among {n} formed a cycle. Those that point back in time were left out.";
    for (const { from } of event.causes.filter((edge) => !isKept(edge))) gaps.add("edge-cycle", message, from, event);
    amend(event, { causes: event.causes.filter(isKept) });
  }
}

/** Kahn's sort, earliest first. It never reaches an event on a cycle, or beyond one. */
function peel(events: Event[], first: "from" | "to", then: "from" | "to"): Event[] {
  const edges = events.flatMap(({ causes }) => causes.filter(({ from }) => from.index >= events[0].index));
  const onward = groupBy(edges, (edge) => edge[first]);
  const waitingFor = new Map<Event, number>();
  for (const edge of edges) waitingFor.set(edge[then], (waitingFor.get(edge[then]) ?? 0) + 1);
  const ready = new Heap(
    events.filter((event) => !waitingFor.has(event)),
    (a, b) => a.index - b.index,
  );
  const peeled: Event[] = [];
  for (let event = ready.pop(); event; event = ready.pop()) {
    peeled.push(event);
    for (const { [then]: next } of onward.get(event) ?? []) {
      waitingFor.set(next, (waitingFor.get(next) ?? 0) - 1);
      if (waitingFor.get(next) === 0) ready.push(next);
    }
  }
  return peeled;
}
