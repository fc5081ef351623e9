import { BundleQuery, LogPage, RecordCheck, Signed } from "@headwater/model";
import { z } from "zod";
import { nameOf } from "../../access/caller.ts";
import { checkRecords } from "../../audit/check-records.ts";
import { parseQuery } from "../query.ts";
import { jsonRoute, type Route } from "../route.ts";

export const AUDIT_ROUTES: Route[] = [
  jsonRoute({
    name: "getSealLog",
    method: "get",
    path: "/api/v1/audit/log",
    scope: "read",
    summary: "The project's signed log from that place on, as it is stored. `headwater audit check` checks it.",
    query: z.strictObject({ from: z.int().min(0).optional() }),
    gives: LogPage,
    answer: ({ service, query }) => service.store.seals.page(query.from ?? 0),
  }),
  jsonRoute({
    name: "checkRecords",
    method: "get",
    path: "/api/v1/audit/records",
    scope: "read",
    summary: "Check the stored records against their seals, some traces at a time.",
    query: z.strictObject({ after: z.string().default("") }),
    gives: RecordCheck,
    answer: ({ service, query }) => checkRecords(service.store, query.after),
  }),
  jsonRoute({
    name: "getCheckpoint",
    method: "get",
    path: "/api/v1/audit/checkpoint",
    scope: "read",
    summary: "A signed statement of the log's size and last entry, to keep elsewhere.",
    gives: Signed,
    answer: ({ service }) => service.sealLog.checkpoint(),
  }),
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
      const { bytes, traceIds } = await service.exportBundle(`${req.params.id}`, { format, event });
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
