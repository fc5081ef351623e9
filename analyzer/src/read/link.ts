import type { Edge } from "@headwater/model";
import { amend } from "../common/flow.ts";
import { push } from "../common/undo.ts";
import type { Event } from "./event.ts";

/** An edge between the events themselves. */
export interface Link extends Omit<Edge, "from" | "to"> {
  from: Event;
  to: Event;
}

export function isStrong(link: Link): boolean {
  return link.kind !== "context";
}

type Details = Partial<Pick<Link, "basis" | "confidence" | "relation" | "evidence">>;

/** With no confidence, it is one that the protocol states. With one, it is inferred. */
export function addLink(from: Event, to: Event, kind: Link["kind"], details: Details = {}): Link {
  const {
    confidence = 1,
    basis = details.confidence === undefined ? "protocol" : "inferred",
    relation,
    evidence,
  } = details;
  const link = { from, to, kind, basis, confidence, relation, evidence };
  amend(to, { causes: withLink(to.causes, link) });
  return link;
}

/** A list that grows in place has room to spare, and most events have few links. */
export function withLink(links: readonly Link[], link: Link): readonly Link[] {
  if (links.length < 8) return links.concat(link);
  push(links as Link[], link);
  return links;
}

export function toEdge({ from, to, kind, basis, confidence, relation, evidence }: Link): Edge {
  return { from: from.id, to: to.id, kind, basis, confidence, relation, evidence };
}
