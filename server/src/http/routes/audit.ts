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
];
