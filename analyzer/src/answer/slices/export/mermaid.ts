import { oneLine } from "@headwater/model";
import type { SliceGraph } from "./to-graph.ts";

/** Inferred edges are dotted, and effects have double sides. */
export function toMermaid(graph: SliceGraph): string {
  const names = new Map(graph.nodes().map((id, place) => [id, `n${place}`]));
  const nodes = graph.mapNodes((id, { label, status, effect, verdict }) => {
    const text = quoted([label, status !== "ok" && `(${status})`, verdict && `(${verdict})`].filter(Boolean).join(" "));
    return `  ${names.get(id)}${effect ? `[[${text}]]` : `[${text}]`}`;
  });
  const edges = graph.mapEdges(
    (_, { label, basis, evidence }, from, to) =>
      `  ${names.get(from)} ${basis === "inferred" ? "-.->" : basis === "experiment" ? "==>" : "-->"}|${quoted(`${evidence ?? label}`)}| ${names.get(to)}`,
  );
  return ["flowchart TD", ...nodes, ...edges, ""].join("\n");
}

/** A label may hold Markdown, HTML and Mermaid's own syntax, so all but plain characters become entity codes. */
function quoted(text: string): string {
  return `"${oneLine(text, 60).replace(/[^\p{L}\p{N} .,()/…-]/gu, (character) => `#${character.codePointAt(0)};`) || " "}"`;
}
