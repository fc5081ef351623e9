import type { TriageRequest, TriageResult } from "@headwater/model";
import { request } from "./request.ts";

export function postTriage(incident: string, said: TriageRequest): Promise<TriageResult> {
  return request(`/incidents/${incident}/triage`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(said),
  });
}
