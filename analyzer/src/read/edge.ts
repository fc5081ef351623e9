import type { RunEdge } from "@headwater/model";
import { plus } from "../common/collections.ts";
import { amend } from "../common/flow.ts";
import { push } from "../common/undo.ts";
import type { Event } from "./event.ts";

/** An edge between the events themselves. */
export interface Edge extends Omit<RunEdge, "from" | "to"> {
  from: Event;
  to: Event;
}

export function isStrong(edge: Edge): boolean {
  return edge.kind !== "context";
}

type Details = Partial<Pick<Edge, "basis" | "confidence" | "relation" | "evidence">>;

/** With no confidence, it is one that the protocol states. With one, it is inferred. */
export function addEdge(from: Event, to: Event, kind: Edge["kind"], details: Details = {}): Edge {
  const {
    confidence = 1,
    basis = details.confidence === undefined ? "protocol" : "inferred",
    relation,
    evidence,
  } = details;
  const edge = { from, to, kind, basis, confidence, relation, evidence };
  amend(to, { causes: withEdge(to.causes, edge) });
  return edge;
}

export function withEdge(edges: readonly Edge[], edge: Edge): readonly Edge[] {
  if (edges.length < 8) return plus(edges, edge);
  push(edges as Edge[], edge);
  return edges;
}

export function toRunEdge({ from, to, kind, basis, confidence, relation, evidence }: Edge): RunEdge {
  return { from: from.id, to: to.id, kind, basis, confidence, relation, evidence };
}
