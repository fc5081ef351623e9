import type { SliceQuery } from "@headwater/model";
import { walk } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import { type Edge, isStrong } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";

export type LinkOptions = Pick<SliceQuery, "context" | "minConfidence" | "declaredOnly">;

export function passes(edge: Edge, { minConfidence = 0, declaredOnly }: LinkOptions): boolean {
  return edge.confidence >= minConfidence && !(declaredOnly && edge.basis === "inferred");
}

export function follows(edge: Edge, options: LinkOptions): boolean {
  return passes(edge, options) && (isStrong(edge) || options.context === true);
}

/** The model call that chose an event. What it had just been shown belongs to the story, though the rest of its history does not. */
export function deciderOf(event: Event | undefined): Event | undefined {
  return event?.kind === "model" ? event : event?.requestedBy;
}

export function causesOf(run: Run, event: Event, options: LinkOptions): Event[] {
  const causes = walk(run, [event], "causes", (edge) => follows(edge, options));
  const decider = deciderOf(event);
  if (decider && causes.has(decider))
    for (const edge of decider.causes) if (passes(edge, options)) causes.add(edge.from, edge);
  return causes.events;
}

export function impactOf(run: Run, event: Event, options: LinkOptions): Event[] {
  return walk(run, [event], "impact", (edge) => follows(edge, options)).events;
}

/** The events on any path from `first` to `last`. Such a path may take the one hop into the call that chose `last`. */
export function between(run: Run, first: Event, last: Event, options: LinkOptions): Event[] {
  const decider = deciderOf(last);
  const onPath = (edge: Edge): boolean => follows(edge, options) || (edge.to === decider && passes(edge, options));
  const causes = walk(run, [last], "causes", onPath);
  return causes.has(first) ? walk(run, [first], "impact", (edge) => onPath(edge) && causes.has(edge.to)).events : [];
}
