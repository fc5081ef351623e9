// A finding or a verdict cites the steps that it rests on. Each citation is a link in the graph that answers follow, so
// that they agree with it, and no rule need add links of its own. The rules themselves see the graph without them.
import { append } from "@headwater/model";
import { flatMap } from "../common/collections.ts";
import { once } from "../common/once.ts";
import { linksOf } from "../link/graph/graph.ts";
import type { Run } from "../link/run.ts";
import { type Edge, isStrong } from "../read/edge.ts";
import type { Event } from "../read/event.ts";

/** `events` are ids: the one that is judged, and then those that it is judged by. */
export interface Citation {
  events: string[];
  /** The name of the rule or signal. */
  rule: string;
}

const CONFIDENCE = 0.8;

/** The `tested` links are added as they are, even beside another between the same steps. */
export function withCitations<Given extends Run>(run: Given, citations: Citation[], tested: Edge[] = []): Given {
  const copy = (links?: Map<Event, Edge[]>) => new Map(Array.from(links ?? [], ([event, own]) => [event, [...own]]));
  const cited = { causes: copy(run.cited?.causes), impact: copy(run.cited?.impact) };
  const graph = { ...run, cited };
  const add = (edge: Edge): void => {
    append(cited.causes, edge.to, edge);
    append(cited.impact, edge.from, edge);
  };
  tested.forEach(add);
  for (const { events, rule } of citations) {
    const [to, ...others] = events.map(run.withId);
    for (const from of others) {
      // What came later shows the fault, and is no ground of it.
      if (!to || !from || from.index >= to.index) continue;
      if (linksOf(graph, to, "causes").some((edge) => edge.from === from && isStrong(edge))) continue;
      add({
        from,
        to,
        kind: "grounds",
        basis: "inferred",
        confidence: CONFIDENCE,
        relation: "judged-against",
        evidence: [{ value: rule }],
      });
    }
  }
  if (cited.causes.size === 0) return run;
  return { ...graph, edges: once(() => flatMap(run.events, (event) => linksOf(graph, event, "causes") as Edge[])) };
}
