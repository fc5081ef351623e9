import { KnownBreak } from "@headwater/audit";
import { BundleQuery } from "@headwater/model";
import { z } from "zod";
import { nameOf } from "../../access/caller.ts";
import { parseQuery } from "../query.ts";
import { jsonRoute, type Route } from "../route.ts";

export const AUDIT_ROUTES: Route[] = [
  {
    name: "exportBundle",
    method: "get",
    path: "/api/v1/runs/{id}/bundle",
    scope: "read",
    summary: "The run's records, their seals and the why report, as one signed file. 409 if the record is not intact.",
    query: BundleQuery,
    gives: ["application/octet-stream"],
    handler: (service, caller) => async (req, res) => {
      const { format, event } = parseQuery(BundleQuery, req.query);
      const { bytes, traceIds } = await service.exportBundle(caller, `${req.params.id}`, { format, event });
      await service.logAccess(caller, "export", { format: `bundle-${format}`, traceIds });
      res.set("Cache-Control", "no-store").attachment(`bundle.${format}`).type("application/octet-stream").end(bytes);
    },
  },
  jsonRoute({
    name: "rotateSigningKey",
    method: "post",
    path: "/api/v1/audit/rotate",
    scope: "admin",
    summary: "Hand the log over to a new signing key.",
    gives: z.object({ key: z.string() }),
    answer: async ({ service, caller }) => ({ key: await service.sealLog.rotate(nameOf(caller.actor)) }),
  }),
  jsonRoute({
    name: "acknowledgeBreak",
    method: "post",
    path: "/api/v1/audit/acknowledge",
    scope: "admin",
    summary:
      "Put a hole or a fork in the audit log on record, so that exports and time stamps go on. The reason can never be " +
      "erased, and is shown in the bundles of earlier runs. `acknowledged` is null if there is no new break.",
    body: {
      schema: z.strictObject({ reason: z.string().trim().min(1).max(500) }),
      noun: "request",
      example: '{ "reason": "Two replicas lagged on 3 May." }',
    },
    gives: z.object({ acknowledged: KnownBreak.nullable() }),
    answer: async ({ service, caller, body }) => ({
      acknowledged: await service.chain.acknowledge(nameOf(caller.actor), body.reason),
    }),
  }),
];
