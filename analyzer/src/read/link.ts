import type { Edge } from "@headwater/model";
import type { Event } from "./event.ts";

/** An edge between the events themselves. */
export interface Link extends Omit<Edge, "from" | "to"> {
  from: Event;
  to: Event;
}

export function isStrong(link: Link): boolean {
  return link.kind !== "context";
}

/** All links have all fields, in one order, so that they share one layout. */
export function newLink(from: Event, to: Event, kind: Link["kind"], basis: Link["basis"], confidence: number): Link {
  return { from, to, kind, basis, confidence, relation: undefined, evidence: undefined };
}

export function protocolLink(from: Event, to: Event, kind: Link["kind"]): Link {
  return newLink(from, to, kind, "protocol", 1);
}

export function inferredLink(from: Event, to: Event, kind: Link["kind"], confidence: number): Link {
  return newLink(from, to, kind, "inferred", confidence);
}

export function toEdge({ from, to, kind, basis, confidence, relation, evidence }: Link): Edge {
  return { from: from.id, to: to.id, kind, basis, confidence, relation, evidence };
}
