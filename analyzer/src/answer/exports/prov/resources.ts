import type { Resource, RunEvent } from "@headwater/model";
import { idOf, type ProvDocument, qualified } from "./document.ts";
import { activityOf } from "./events.ts";

/** What an event read and wrote. Which write a read saw is for the run's edges to say. */
export function addResources(prov: ProvDocument, event: RunEvent): void {
  const by = { "prov:activity": activityOf(event.id), "hw:inferred": event.inferred?.includes("resources") ?? false };
  const use = (kind: string, { id, version }: Resource): void => {
    const entity = version === undefined ? addResource(prov, id) : addState(prov, { id, version }, event);
    prov.relate("used", { ...by, "prov:entity": entity, "hw:kind": kind });
  };
  for (const resource of event.reads ?? []) use("read", resource);
  for (const resource of event.details?.validation?.checked ?? []) use("check", resource);

  const tookEffect = event.status === "ok" && !event.details?.effect?.deduplicated;
  for (const resource of event.writes ?? []) {
    // The version that it would have made may never have been.
    if (!tookEffect) use("attempted-write", { id: resource.id });
    else prov.relate("wasGeneratedBy", { ...by, "prov:entity": addState(prov, resource, event), "hw:kind": "write" });
  }
}

function addResource(prov: ProvDocument, id: string): string {
  return prov.declare("entity", idOf("resource", id), { "prov:type": qualified("hw:Resource"), "prov:label": id });
}

/** A resource at one version. With none stated, it is as `writer` left it. */
function addState(prov: ProvDocument, { id, version }: Resource, writer: RunEvent): string {
  const state = version === undefined ? idOf("written", id, writer.id) : idOf("version", id, version);
  if (prov.has("entity", state)) return state;
  prov.relate("specializationOf", { "prov:specificEntity": state, "prov:generalEntity": addResource(prov, id) });
  return prov.declare("entity", state, {
    "prov:type": qualified("hw:ResourceVersion"),
    "prov:label": id,
    "hw:version": version,
  });
}
