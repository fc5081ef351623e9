import { otlpHttpHandler, withBody } from "@headwater/collector";
import { ImportResult } from "@headwater/model";
import { z } from "zod";
import { jsonRoute, type Route } from "../route.ts";

const OTLP_TYPES = ["application/x-protobuf", "application/json"];

export const INGEST_ROUTES: Route[] = [
  {
    name: "exportTraces",
    method: "post",
    path: "/v1/traces",
    scope: "ingest",
    role: "collector",
    summary: "Take OTLP spans. A 200 means that they are on disk. Errors follow OTLP, too.",
    accepts: OTLP_TYPES,
    gives: OTLP_TYPES,
    handler: ({ limits, admission, ingest }) =>
      otlpHttpHandler({ signal: "traces", limits, admission, accept: ingest }),
  },
  {
    name: "exportLogs",
    method: "post",
    path: "/v1/logs",
    scope: "ingest",
    role: "collector",
    summary: "Take OTLP log records that belong to a trace or a run, or that name an event.",
    accepts: OTLP_TYPES,
    gives: OTLP_TYPES,
    handler: ({ limits, admission, ingest }) => otlpHttpHandler({ signal: "logs", limits, admission, accept: ingest }),
  },
  jsonRoute({
    name: "importFile",
    method: "post",
    path: "/api/v1/import",
    scope: "admin",
    summary: "Store the runs in a trace file of any readable format.",
    query: z.strictObject({ name: z.string().default("upload") }),
    accepts: ["application/octet-stream"],
    gives: ImportResult,
    answer: async ({ service, query, req }) =>
      withBody(req, service, (bytes) => service.importFile({ name: query.name, bytes })),
  }),
  jsonRoute({
    name: "makeSamples",
    method: "post",
    path: "/api/ui/samples",
    scope: "admin",
    summary: "Run the example agents, and store their runs.",
    gives: z.object({ runIds: z.array(z.string()) }),
    answer: async ({ service }) => ({ runIds: await service.makeSamples() }),
  }),
];
