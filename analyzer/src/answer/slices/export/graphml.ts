import type { Fields, SliceGraph } from "./to-graph.ts";

const TYPES: Record<string, string> = { string: "string", number: "double", boolean: "boolean" };

/** graphology has a reader for GraphML, and no writer. */
export function toGraphMl(graph: SliceGraph): string {
  const keys = new Map<string, string>();
  const data = (domain: "node" | "edge", fields: Fields): string =>
    Object.entries(fields)
      .map(([name, value]) => {
        const id = `${domain}_${name}`;
        keys.set(id, `<key id="${id}" for="${domain}" attr.name="${name}" attr.type="${TYPES[typeof value]}"/>`);
        return `<data key="${id}">${escaped(`${value}`)}</data>`;
      })
      .join("");
  const nodes = graph.mapNodes((id, fields) => `<node id="${escaped(id)}">${data("node", fields)}</node>`);
  const edges = graph.mapEdges(
    (id, fields, from, to) =>
      `<edge id="${id}" source="${escaped(from)}" target="${escaped(to)}">${data("edge", fields)}</edge>`,
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...keys.values(),
    '<graph edgedefault="directed">',
    ...nodes,
    ...edges,
    "</graph>",
    "</graphml>\n",
  ].join("\n");
}

function escaped(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
