import Graph from "graphology";
import gexf from "graphology-gexf";
import graphml from "graphology-graphml";
import { expect, test } from "vitest";
import { declared, explain, tool } from "../../../testing/spans.ts";
import { exportSlice } from "./index.ts";

const hostile = 'a"] --> x <b>&\u0000`中';
const slice = explain(
  declared([tool(hostile, {}, "ORD-1234"), tool("refund", { id: "ORD-1234" }, "ok", { links: [1] })]),
).slice({});

test.each([
  ["graphml", graphml],
  ["gexf", gexf],
])("%s reads back with the same nodes, edges and text", (format, reader) => {
  const graph = reader.parse(Graph, exportSlice(slice, format));
  expect(graph.nodes()).toEqual(slice.events.map(({ id }) => id));
  expect(graph.getNodeAttributes(slice.events[0].id)).toMatchObject({
    label: `1. ${hostile.replace("\0", "\uFFFD")}`,
    step: 1,
  });
  expect(graph.mapEdges((_, { label, basis }) => `${label} ${basis}`)).toEqual(["declared declared", "value inferred"]);
});

test("in Mermaid a name stays inside its label", () => {
  expect(exportSlice(slice, "mermaid").split("\n")).toEqual([
    "flowchart TD",
    '  n0["1. a#34;#93; --#62; x #60;b#62;#38;#65533;#96;中"]',
    '  n1[["2. refund"]]',
    '  n0 -->|"declared"| n1',
    '  n0 -.->|"ORD-1234"| n1',
    "",
  ]);
});
