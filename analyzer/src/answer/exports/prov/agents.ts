import type { Report, RunEvent } from "@headwater/model";
import { type Attributes, idOf, marksOf, type ProvDocument, qualified } from "./document.ts";
import { activityOf, marksOfEvent } from "./events.ts";

/** Who did each event, and who worked for whom. */
export function addAgents(prov: ProvDocument, { run, events, edges }: Report): void {
  const agents = new Map<string | undefined, string>();
  for (const event of events) {
    const agent = addAgent(prov, event, run.service);
    if (!agent) continue;
    agents.set(event.id, agent);
    prov.relate("wasAssociatedWith", {
      "prov:activity": activityOf(event.id),
      "prov:agent": agent,
      ...marksOfEvent("actor", event),
    });
  }

  const delegate = (from: string | undefined, to: string, marks: Attributes): void => {
    const [responsible, delegate] = [agents.get(from), agents.get(to)];
    if (!responsible || !delegate || responsible === delegate) return;
    prov.relate("actedOnBehalfOf", {
      "prov:delegate": delegate,
      "prov:responsible": responsible,
      "prov:activity": activityOf(to),
      ...marks,
    });
  };
  for (const edge of edges) if (edge.relation === "delegates") delegate(edge.from, edge.to, marksOf(edge));

  // One named agent inside another. Above the first, an unnamed container is only the program that runs it.
  const named = new Set(events.flatMap(({ id, actor }) => (actor === undefined ? [] : id)));
  for (const event of events) {
    if (event.kind === "agent" && event.parent !== undefined && named.has(event.parent))
      delegate(event.parent, event.id, marksOfEvent("nesting", event));
  }
}

function addAgent(prov: ProvDocument, event: RunEvent, service: string | undefined): string | undefined {
  const add = (sort: string, type: string | undefined, name: string | undefined, unnamed?: string): string =>
    prov.declare("agent", name === undefined ? idOf(sort) : idOf(sort, name), {
      "prov:type": type && qualified(type),
      "prov:label": name ?? unnamed,
    });
  const { kind, role, actor, details } = event;
  if (kind === "approval" || kind === "lease") {
    // The trace does not say whether that is a person or a program.
    const decider = details?.[kind]?.by;
    return decider === undefined ? undefined : add("authority", undefined, decider);
  }
  if (kind === "world" || (kind === "input" && role === "system")) return undefined;
  if (kind === "input" && role === "person") return add("person", "prov:Person", actor, "a person");
  if (kind === "input" && actor === undefined) return undefined;
  return add("agent", "prov:SoftwareAgent", actor, service ?? "an agent");
}
