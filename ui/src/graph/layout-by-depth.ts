// Layers by depth of dependency, which shows a slice's shape: what ran side by side, and where it joined.
import { graphlib, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3";
import { type Layout, type LayoutRequest, MARGIN } from "./layout.ts";

const SIZE = { width: 200, height: 44 };

const curve = line<{ x: number; y: number }>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

export function layoutByDepth({ graph: { steps, links } }: LayoutRequest): Layout {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 14, edgesep: 8, ranksep: 34, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of steps) graph.setNode(id, { ...SIZE });
  for (const { from, to, id } of links) graph.setEdge(from, to, {}, id);
  layout(graph);
  return {
    arrangement: "depth",
    width: graph.graph().width,
    height: graph.graph().height,
    boxes: steps.map((event) => {
      const { x, y } = graph.node(event.id);
      return { event, x: x - SIZE.width / 2, y: y - SIZE.height / 2, ...SIZE };
    }),
    routes: links.map((link) => ({ link, path: curve(graph.edge(link.from, link.to, link.id).points) ?? "" })),
  };
}
