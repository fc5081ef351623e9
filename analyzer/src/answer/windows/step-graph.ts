import type { RunEdge, RunEvent } from "@headwater/model";

/** An edge, and the two steps that it is drawn between. They differ from its own ends where those are not steps. */
export interface StepLink {
  from: number;
  to: number;
  edge: RunEdge;
}

export interface StepGraph {
  /** In step order. A link's ends are places in this list. */
  steps: RunEvent[];
  links: StepLink[];
  /** The place of the step that stands for an event. */
  placeOf(id: string): number | undefined;
}

/** An edge of a container is drawn at a step inside it, and one of plumbing at the step around it. */
export function stepGraph(steps: RunEvent[], events: RunEvent[], edges: RunEdge[]): StepGraph {
  const parents = new Map(events.map((event) => [event.id, event.parent]));
  const places = new Map(steps.map(({ id }, place) => [id, place]));
  const first = standIns(steps, places, parents);
  const last = standIns(steps.toReversed(), places, parents);
  const links = edges.flatMap((edge) => {
    const from = last(edge.from);
    const to = first(edge.to);
    return from !== undefined && to !== undefined && from !== to ? [{ from, to, edge }] : [];
  });
  return { steps, links, placeOf: first };
}

/** Finds the step that stands for an event: itself, the foremost step inside it, or the step that it is inside. */
function standIns(
  steps: RunEvent[],
  places: Map<string, number>,
  parents: Map<string, string | undefined>,
): (id: string) => number | undefined {
  const inside = new Map<string, number | undefined>();
  const known = (id: string): boolean => places.has(id) || inside.has(id);
  for (const step of steps) {
    for (let id = step.parent; id && !known(id); id = parents.get(id)) inside.set(id, places.get(step.id));
  }
  return (event) => {
    let id: string | undefined = event;
    while (id && !known(id)) id = parents.get(id);
    return places.get(id ?? "") ?? inside.get(event);
  };
}
