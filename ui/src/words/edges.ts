import type { Basis, EdgeKind, RunEdge } from "@headwater/model";

/** Each reads from cause to consequence. */
const EDGE_VERBS: Record<EdgeKind, string> = {
  prompted: "prompted",
  requested: "asked for",
  value: "gave a value to",
  resource: "wrote what was read by",
  authority: "permitted",
  lineage: "was followed up by",
  evidence: "is evidence for",
  grounds: "was a ground for",
  declared: "was depended on by",
  context: "was seen by",
};

export const verbOf = ({ kind, basis }: RunEdge): string =>
  basis === "experiment" ? "was found needed for" : EDGE_VERBS[kind];

export const BASIS_WORDS: Record<Basis, string> = {
  declared: "Declared by the agent",
  protocol: "Read from call ids and message structure",
  inferred: "Inferred",
  experiment: "Tested, by asking the model again without this source",
};

export function carriesData(kind: EdgeKind): boolean {
  return kind === "value" || kind === "resource";
}
