import { doubtMark, type Slice } from "@headwater/model";
import Graph, { type MultiDirectedGraph } from "graphology";

export type Fields = Record<string, string | number | boolean>;
// Under `nodenext`, a user's compiler takes the default export for a namespace.
export type SliceGraph = MultiDirectedGraph<Fields, Fields>;

/** A slice as a graphology DAG, with flat attributes that any graph format can hold. */
export function toGraph({ events, edges, counterfactual }: Slice): SliceGraph {
  const graph: SliceGraph = new Graph({ type: "directed", multi: true });
  for (const { id, step, kind, name, status, membership, preview, effect, start } of events) {
    const label = step ? `${step}. ${name}` : name;
    graph.addNode(
      id,
      present({ label, step, kind, status, membership, preview, effect, start, verdict: counterfactual?.verdicts[id] }),
    );
  }
  edges.forEach(({ from, to, kind, basis, confidence, relation, evidence }, place) => {
    const values = evidence?.map((item) => item.value + doubtMark(item)).join(", ");
    graph.addEdgeWithKey(
      `e${place}`,
      from,
      to,
      present({ label: relation ?? kind, basis, confidence, evidence: values }),
    );
  });
  return graph;
}

/** XML cannot hold most control characters, even escaped. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

function present(fields: Record<string, Fields[string] | undefined>): Fields {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, typeof value === "string" ? value.replace(UNPRINTABLE, "\uFFFD") : value]],
    ),
  );
}
