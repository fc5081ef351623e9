import { AccessPage, checked, Erasure, ErasureRequest, Hold, HoldList, NewHold, Retention } from "@headwater/model";
import { z } from "zod";
import { type Caller, nameOf } from "../../access/caller.ts";
import { readAccessLog } from "../../privacy/access-log.ts";
import { readRules, rulesEditor, shownHold } from "../../privacy/rules.ts";
import type { Service } from "../../service.ts";
import { readJsonBody } from "../json-body.ts";
import { jsonRoute, type Route } from "../route.ts";

const editor = ({ store, sealLog }: Service, { actor }: Caller) => rulesEditor(store, sealLog, nameOf(actor));

export const PRIVACY_ROUTES: Route[] = [
  jsonRoute({
    name: "erase",
    method: "post",
    path: "/api/v1/erasures",
    scope: "admin",
    summary: "Erase a run's content, or whatever mentions a subject. Without `confirm`, say what would be erased.",
    accepts: ErasureRequest,
    gives: Erasure,
    async answer({ service, caller, req }) {
      const given = await readJsonBody(req, service, '{ "run": "refund-7", "confirm": true }');
      return service.erase(caller, checked(ErasureRequest, given, "erasure"));
    },
  }),
  jsonRoute({
    name: "getRetention",
    method: "get",
    path: "/api/v1/retention",
    scope: "read",
    summary: "For how many days the project keeps content and structure. Null is for ever.",
    gives: Retention,
    answer: async ({ service }) => (await readRules(service.store)).retention,
  }),
  jsonRoute({
    name: "setRetention",
    method: "post",
    path: "/api/v1/retention",
    scope: "admin",
    summary: "Set them. Runs that are older go within the hour.",
    accepts: Retention,
    gives: Retention,
    async answer({ service, caller, req }) {
      const given = await readJsonBody(req, service, '{ "contentDays": 30, "structureDays": null }');
      const retention = checked(Retention, given, "retention");
      await editor(service, caller).retain(retention);
      return retention;
    },
  }),
  jsonRoute({
    name: "listHolds",
    method: "get",
    path: "/api/v1/holds",
    scope: "read",
    summary: "The legal holds in force.",
    gives: HoldList,
    answer: async ({ service: { store } }) => ({
      project: store.project,
      holds: (await readRules(store)).holds.map(shownHold),
    }),
  }),
  jsonRoute({
    name: "placeHold",
    method: "post",
    path: "/api/v1/holds",
    scope: "admin",
    summary: "Keep a run, or the whole project, from retention and erasure.",
    accepts: NewHold,
    gives: Hold,
    async answer({ service, caller, req }) {
      const given = await readJsonBody(req, service, '{ "run": "refund-7", "reason": "Case 114" }');
      const { run, reason } = checked(NewHold, given, "hold");
      return editor(service, caller).hold(run, reason);
    },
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
  jsonRoute({
    name: "getAccessLog",
    method: "get",
    path: "/api/v1/audit/access",
    scope: "read",
    summary: "Exports, erasures, and changes to retention, holds and keys, newest first.",
    query: z.strictObject({ before: z.int().min(0).optional(), limit: z.int().min(1).max(1000).optional() }),
    gives: AccessPage,
    answer: ({ service, query }) =>
      readAccessLog(service.store, query.before ?? Number.MAX_SAFE_INTEGER, query.limit ?? 100),
  }),
];
