import { Erasure, ErasureRequest, Hold, NewHold, Retention } from "@headwater/model";
import { type Caller, nameOf } from "../../access/caller.ts";
import { rulesEditor } from "../../privacy/rules.ts";
import type { Service } from "../../service.ts";
import { jsonRoute, type Route } from "../route.ts";

const editor = ({ store, sealLog }: Service, { actor }: Caller) => rulesEditor(store, sealLog, nameOf(actor));

export const PRIVACY_ROUTES: Route[] = [
  jsonRoute({
    name: "erase",
    method: "post",
    path: "/api/v1/erasures",
    scope: "admin",
    summary: "Erase a run's content, or whatever mentions a subject. Without `confirm`, say what would be erased.",
    body: { schema: ErasureRequest, noun: "erasure", example: '{ "run": "refund-7", "confirm": true }' },
    gives: Erasure,
    answer: ({ service, caller, body }) => service.erase(caller, body),
  }),
  jsonRoute({
    name: "setRetention",
    method: "post",
    path: "/api/v1/retention",
    scope: "admin",
    summary: "Set them. Runs that are older go within the hour.",
    body: { schema: Retention, noun: "retention", example: '{ "contentDays": 30, "structureDays": null }' },
    gives: Retention,
    async answer({ service, caller, body }) {
      await editor(service, caller).retain(body);
      return body;
    },
  }),
  jsonRoute({
    name: "placeHold",
    method: "post",
    path: "/api/v1/holds",
    scope: "admin",
    summary: "Keep a run, or the whole project, from retention and erasure.",
    body: { schema: NewHold, noun: "hold", example: '{ "run": "refund-7", "reason": "Case 114" }' },
    gives: Hold,
    answer: ({ service, caller, body }) => editor(service, caller).hold(body.run, body.reason),
  }),
  jsonRoute({
    name: "releaseHold",
    method: "post",
    path: "/api/v1/holds/{holdId}/release",
    scope: "admin",
    summary: "End a legal hold.",
    gives: Hold,
    answer: ({ service, caller, params }) => editor(service, caller).release(Number(params.holdId)),
  }),
];
