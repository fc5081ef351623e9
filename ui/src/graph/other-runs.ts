// Extends a run's graph back into the runs that wrote what it read.
import type { GraphLink, GraphRow, GraphWindow, Hop } from "@headwater/model";

export interface Graph {
  rows: (GraphRow & { hop?: Hop })[];
  links: (GraphLink & { hop?: Hop })[];
}

/** Each hop whose reader is drawn adds its writer above the rest. The nearest hops come first. */
export function withOtherRuns(graph: GraphWindow["graph"], runId: string, hops: Hop[]): Graph {
  const idOf = (run: string, event: string): string => (run === runId ? event : JSON.stringify([run, event]));
  let { rows, links }: Graph = graph;
  for (const hop of hops) {
    const { run, event, step, kind, name, status, preview, actor } = hop.writer;
    const [from, to] = [idOf(run.id, event), idOf(hop.reader.run, hop.reader.event)];
    const id = JSON.stringify([from, to]);
    if (!rows.some((row) => row.id === to) || links.some((link) => link.id === id)) continue;
    const source = { traceId: run.traceId, spanId: event };
    const writer = { id: from, step, kind, name, status, preview, actor, start: "0", end: "0", source };
    if (!rows.some((row) => row.id === from)) rows = [{ id: from, event: writer, hop }, ...rows];
    const edge = { from, to, kind: "resource", basis: "inferred", confidence: 1 } as const;
    links = [...links, { id, from, to, edge, count: 1, hop }];
  }
  return rows === graph.rows ? graph : { rows, links };
}
