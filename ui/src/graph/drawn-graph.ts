import type { Edge, Report, RunEvent } from "@headwater/model";

/** An edge, and the two steps that it is drawn between. They differ from its own ends where those are not steps. */
export interface Link {
  id: string;
  from: string;
  to: string;
  edge: Edge;
}

export interface Graph {
  /** In step order. */
  steps: RunEvent[];
  links: Link[];
}

export const MOST_STEPS = 300;
const MOST_NEIGHBOURS = 50;
/** The window moves in strides, so that choosing a nearby step does not shift the picture. */
const STRIDE = 50;

export function edgeId({ from, to, kind, relation }: Edge): string {
  return JSON.stringify([from, to, kind, relation]);
}

/** The run's steps. An edge of a container is drawn at a step inside it, and one of plumbing at the step around it. */
export function stepGraph({ events, edges }: Pick<Report, "events" | "edges">): Graph {
  const steps = events.filter((event) => event.step !== undefined).sort((a, b) => (a.step ?? 0) - (b.step ?? 0));
  const parents = new Map(events.map((event) => [event.id, event.parent]));
  const first = standIns(steps, parents);
  const last = standIns(steps.toReversed(), parents);
  const links = edges.flatMap((edge) => {
    const from = last(edge.from);
    const to = first(edge.to);
    return from && to && from !== to ? [{ id: edgeId(edge), from, to, edge }] : [];
  });
  return { steps, links };
}

/** Finds the step that stands for an event: itself, the foremost step inside it, or the step that it is inside. */
function standIns(steps: RunEvent[], parents: Map<string, string | undefined>): (id: string) => string | undefined {
  const inside = new Map(steps.map(({ id }) => [id, id]));
  for (const step of steps) {
    for (let id = step.parent; id && !inside.has(id); id = parents.get(id)) inside.set(id, step.id);
  }
  return (event) => {
    let id: string | undefined = event;
    while (id && !inside.has(id)) id = parents.get(id);
    return id === event || (id && inside.get(id) === id) ? inside.get(id) : undefined;
  };
}

export function narrowed(graph: Graph, keep: (step: RunEvent, place: number) => boolean): Graph {
  const steps = graph.steps.filter(keep);
  const ids = new Set(steps.map((step) => step.id));
  return { steps, links: graph.links.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
}

/** A graph small enough to draw: the steps near one, and those joined directly to it, however far away. */
export function around(graph: Graph, centre: string | undefined): Graph {
  if (graph.steps.length <= MOST_STEPS) return graph;
  const size = MOST_STEPS - MOST_NEIGHBOURS;
  const place = graph.steps.findIndex((step) => step.id === centre);
  const start = Math.max(0, Math.min(Math.round((place - size / 2) / STRIDE) * STRIDE, graph.steps.length - size));
  const causes = graph.links.filter(({ to }) => to === centre).map(({ from }) => from);
  const consequences = graph.links.filter(({ from }) => from === centre).map(({ to }) => to);
  const neighbours = new Set([...new Set([...causes, ...consequences])].slice(0, MOST_NEIGHBOURS));
  return narrowed(graph, (step, at) => (at >= start && at < start + size) || neighbours.has(step.id));
}
