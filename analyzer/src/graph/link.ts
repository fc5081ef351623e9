import type { Edge } from "@headwater/model";
import type { Event } from "../events/event.ts";

/** An edge between the events themselves. */
export interface Link extends Omit<Edge, "from" | "to"> {
  from: Event;
  to: Event;
}

export function isStrong(link: Link): boolean {
  return link.kind !== "context";
}

export function protocolLink(from: Event, to: Event, kind: Link["kind"]): Link {
  return { from, to, kind, basis: "protocol", confidence: 1 };
}

export function inferredLink(from: Event, to: Event, kind: Link["kind"], confidence: number): Link {
  return { from, to, kind, basis: "inferred", confidence };
}

export function toEdge(link: Link): Edge {
  return { ...link, from: link.from.id, to: link.to.id };
}
