// Apart from the analyzer's index, so that graphology loads only when a slice is exported.
import { checked, type Slice, SliceFormat } from "@headwater/model";
import gexf from "graphology-gexf";
import { toGraphMl } from "./graphml.ts";
import { toMermaid } from "./mermaid.ts";
import { type SliceGraph, toGraph } from "./to-graph.ts";

/** @public The library hands these on. */
export { type SliceGraph, toGraph };

const WRITERS: Record<SliceFormat, (graph: SliceGraph) => string> = {
  graphml: toGraphMl,
  gexf: (graph) => `${gexf.write(graph)}\n`,
  mermaid: toMermaid,
};

export function exportSlice(slice: Slice, format: SliceFormat): string {
  return WRITERS[checked(SliceFormat, format, "slice format")](toGraph(slice));
}
