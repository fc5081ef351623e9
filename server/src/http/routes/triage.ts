import { TriageRequest, TriageResult } from "@headwater/model";
import { jsonRoute, type Route } from "../route.ts";

export const TRIAGE_ROUTE: Route = jsonRoute({
  name: "triageIncident",
  method: "post",
  path: "/api/v1/incidents/{id}/triage",
  scope: "review",
  summary: "Confirm, dismiss or reopen an incident, mark it as fixed, or undo one of these.",
  body: { schema: TriageRequest, noun: "request", example: '{ "action": "fix" }' },
  gives: TriageResult,
  answer: async ({ service, caller, params, body }) => ({ triage: await service.triage(caller, params.id, body) }),
});
