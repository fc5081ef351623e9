import { type Effect, type Gap, isoTime, type RunEvent } from "@headwater/model";
import { type Attributes, idOf, type ProvDocument, qualified, unlessEmpty } from "./document.ts";

export const activityOf = (event: string): string => idOf("event", event);

/** For a relation that is as sure as the event itself. */
export function marksOfEvent(kind: string, { inferred }: RunEvent): Attributes {
  return { "hw:kind": kind, "hw:inferred": inferred?.includes("event") ?? false };
}

export function addActivity(
  prov: ProvDocument,
  event: RunEvent,
  gaps: Gap["kind"][] | undefined,
  effect: Effect | undefined,
): void {
  const timed = event.start !== "0" && !event.inferred?.includes("time");
  const ended = event.status !== "running" && BigInt(event.end) >= BigInt(event.start);
  prov.declare("activity", activityOf(event.id), {
    "prov:type": qualified(`hw:${event.kind}`),
    "prov:label": event.name,
    "prov:startTime": timed ? isoTime(event.start) : undefined,
    "prov:endTime": timed && ended ? isoTime(event.end) : undefined,
    "hw:event": event.id,
    "hw:step": event.step,
    "hw:partOf": event.parent && qualified(activityOf(event.parent)),
    "hw:status": event.status,
    "hw:preview": event.preview || undefined,
    "hw:error": event.error,
    "hw:effect": event.effect,
    "hw:permission": effect?.permission,
    "hw:approval": effect?.approval,
    "hw:approvalNotCompared": effect?.approvalNotCompared,
    "hw:model": event.model,
    "hw:decision": event.details?.approval?.decision,
    "hw:inferredParts": unlessEmpty(event.inferred),
    "hw:gap": gaps,
    "hw:traceId": event.source.traceId,
    "hw:spanId": event.source.spanId || undefined,
  });
}

export const resultOf = (event: string): string => idOf("result", event);

const isMessage = ({ kind }: RunEvent): boolean => kind === "input" || kind === "output" || kind === "model";

export const resultPreviewOf = (event: RunEvent): string | undefined =>
  (isMessage(event) ? event.preview : event.resultPreview) || undefined;

/** What the event brought into the run. */
export function addResult(prov: ProvDocument, event: RunEvent): void {
  const entity = prov.declare("entity", resultOf(event.id), {
    "prov:type": qualified(isMessage(event) ? "hw:Message" : "hw:Result"),
    "prov:label": event.name,
    "hw:preview": resultPreviewOf(event),
  });
  prov.relate("wasGeneratedBy", {
    "prov:entity": entity,
    "prov:activity": activityOf(event.id),
    ...marksOfEvent("result", event),
  });
}
