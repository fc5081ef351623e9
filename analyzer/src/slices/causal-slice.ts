import type { SliceQuery } from "@headwater/model";
import type { Event } from "../events/event.ts";
import type { Graph } from "../graph/graph.ts";
import { isStrong, type Link } from "../graph/link.ts";

export type LinkOptions = Pick<SliceQuery, "context" | "minConfidence" | "declaredOnly">;

export function passes(link: Link, { minConfidence = 0, declaredOnly }: LinkOptions): boolean {
  return link.confidence >= minConfidence && !(declaredOnly && link.basis === "inferred");
}

/** What led to `causesOf`; what `impactOf` led to; or, with both, the paths between them. */
export function causalSlice(
  graph: Graph,
  causesOf: Event | undefined,
  impactOf: Event | undefined,
  options: LinkOptions,
): { events: Set<Event>; follows(link: Link): boolean } {
  // What the deciding model call had just been shown belongs to the story, though the rest of its history does not.
  const decider = causesOf && (causesOf.kind === "model" ? causesOf : causesOf.requestedBy);
  const strong = (link: Link): boolean => passes(link, options) && (isStrong(link) || options.context === true);
  const isHop = (link: Link): boolean => link.to === decider && !isStrong(link) && passes(link, options);

  const causes = causesOf && new Set(graph.walk([causesOf], "causes", strong).keys());
  if (decider && causes?.has(decider)) for (const link of graph.into(decider)) if (isHop(link)) causes.add(link.from);
  const follows = (link: Link): boolean => strong(link) || isHop(link);
  const impact = impactOf && [
    ...graph.walk([impactOf], "impact", (link) => follows(link) && (causes?.has(link.to) ?? true)).keys(),
  ];
  return { events: new Set(impact?.filter((event) => causes?.has(event) ?? true) ?? causes), follows };
}
