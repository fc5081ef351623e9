import type { SliceQuery } from "@headwater/model";
import { walk } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { isStrong, type Link } from "../../read/link.ts";

export type LinkOptions = Pick<SliceQuery, "context" | "minConfidence" | "declaredOnly">;

export function passes(link: Link, { minConfidence = 0, declaredOnly }: LinkOptions): boolean {
  return link.confidence >= minConfidence && !(declaredOnly && link.basis === "inferred");
}

export function follows(link: Link, options: LinkOptions): boolean {
  return passes(link, options) && (isStrong(link) || options.context === true);
}

/** The model call that chose an event. What it had just been shown belongs to the story, though the rest of its history does not. */
export function deciderOf(event: Event | undefined): Event | undefined {
  return event?.kind === "model" ? event : event?.requestedBy;
}

export function causesOf(run: Run, event: Event, options: LinkOptions): Event[] {
  const causes = walk(run, [event], "causes", (link) => follows(link, options));
  const decider = deciderOf(event);
  if (decider && causes.has(decider))
    for (const link of decider.causes) if (passes(link, options)) causes.add(link.from, link);
  return causes.events;
}

export function impactOf(run: Run, event: Event, options: LinkOptions): Event[] {
  return walk(run, [event], "impact", (link) => follows(link, options)).events;
}

/** The events on any path from `first` to `last`. Such a path may take the one hop into the call that chose `last`. */
export function between(run: Run, first: Event, last: Event, options: LinkOptions): Event[] {
  const decider = deciderOf(last);
  const onPath = (link: Link): boolean => follows(link, options) || (link.to === decider && passes(link, options));
  const causes = walk(run, [last], "causes", onPath);
  return causes.has(first) ? walk(run, [first], "impact", (link) => onPath(link) && causes.has(link.to)).events : [];
}
