import type { Gap, Report, RunEdge } from "@headwater/model";
import { ANALYZER_VERSION } from "../../../analysis.ts";
import { addAgents } from "./agents.ts";
import { idOf, marksOf, ProvDocument, qualified, unlessEmpty } from "./document.ts";
import { activityOf, addActivity, addResult, resultOf, resultPreviewOf } from "./events.ts";
import { addResources } from "./resources.ts";

/** A run as W3C PROV-JSON. Each edge is one `used` or one `wasInformedBy`. */
export function toProv(report: Report): string {
  const { run, events, edges, gaps } = report;
  const prov = new ProvDocument(run.id);
  prov.declare("entity", idOf("report"), {
    "prov:type": qualified("hw:Report"),
    "prov:label": run.name,
    "hw:run": run.id,
    "hw:status": run.status,
    "hw:analyzerVersion": ANALYZER_VERSION,
    "hw:gap": unlessEmpty(gaps.map(({ kind, message }) => `${kind}: ${message}`)),
  });

  const gapsOf = gapsByEvent(gaps);
  const effects = new Map(report.effects.map((effect) => [effect.event, effect]));
  const used = new Set(edges.filter(passesContent).map(({ from }) => from));
  for (const event of events) {
    addActivity(prov, event, gapsOf.get(event.id), effects.get(event.id));
    if (used.has(event.id) || resultPreviewOf(event)) addResult(prov, event);
    addResources(prov, event);
  }
  for (const edge of edges) addEdge(prov, edge);
  addAgents(prov, report);
  return prov.text();
}

const passesContent = ({ kind }: RunEdge): boolean => kind === "value" || kind === "context";

function addEdge(prov: ProvDocument, edge: RunEdge): void {
  const consequence = activityOf(edge.to);
  if (passesContent(edge))
    prov.relate("used", { "prov:activity": consequence, "prov:entity": resultOf(edge.from), ...marksOf(edge) });
  else
    prov.relate("wasInformedBy", {
      "prov:informed": consequence,
      "prov:informant": activityOf(edge.from),
      ...marksOf(edge),
    });
}

function gapsByEvent(gaps: Gap[]): Map<string, Gap["kind"][]> {
  const kinds = new Map<string, Gap["kind"][]>();
  for (const { kind, events } of gaps) {
    for (const event of events) kinds.set(event, [...new Set(kinds.get(event)).add(kind)]);
  }
  return kinds;
}
