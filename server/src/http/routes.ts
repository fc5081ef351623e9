import { exportSlice } from "@headwater/analyzer/export";
import { otlpHttpHandler, withBody } from "@headwater/collector";
import {
  Brief,
  EventDetail,
  ImportResult,
  Report,
  RunFilter,
  RunPage,
  RunState,
  Slice,
  SliceFormat,
  SliceQuery,
  Why,
} from "@headwater/model";
import { z } from "zod";
import { ACCESS_ROUTES } from "./access-routes.ts";
import { ANNOTATION_ROUTES } from "./annotation-routes.ts";
import { AUDIT_ROUTES } from "./audit-routes.ts";
import { COMPARING_ROUTES } from "./comparing-routes.ts";
import { EXPORT_ROUTES } from "./export-routes.ts";
import { MCP_ROUTE } from "./mcp-route.ts";
import { describeApi } from "./openapi.ts";
import { PRIVACY_ROUTES } from "./privacy-routes.ts";
import { HttpError } from "./problem.ts";
import { parseQuery } from "./query.ts";
import { jsonRoute, type Route } from "./route.ts";
import { SEARCH_ROUTES } from "./search-routes.ts";
import { WINDOW_ROUTES } from "./window-routes.ts";

const OTLP_TYPES = ["application/x-protobuf", "application/json"];
const Health = z.object({ status: z.literal("ok") });

export const ROUTES: Route[] = [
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
    name: "listRuns",
    method: "get",
    path: "/api/v1/runs",
    scope: "read",
    summary: "List runs, newest first.",
    query: RunFilter,
    gives: RunPage,
    answer: ({ service, query }) => service.listRuns(query),
  }),
  ...SEARCH_ROUTES,
  jsonRoute({
    name: "getReport",
    method: "get",
    path: "/api/v1/runs/{id}/report",
    scope: "read",
    summary: "A run's events, dependencies, effects and cause of failure.",
    gives: Report,
    answer: ({ service, params }) => service.ask(params.id, { ask: "report" }),
  }),
  jsonRoute({
    name: "getWhy",
    method: "get",
    path: "/api/v1/runs/{id}/why",
    scope: "read",
    summary: "Why an event happened. By default, the run's last effect.",
    query: z.strictObject({ event: z.string().optional() }),
    gives: Why,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "why", event: query.event }),
  }),
  jsonRoute({
    name: "getSlice",
    method: "get",
    path: "/api/v1/runs/{id}/slice",
    scope: "read",
    summary: "The events that meet a query, such as what led to an event, or what it led to.",
    query: SliceQuery,
    gives: Slice,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "slice", query }),
  }),
  {
    name: "exportSlice",
    method: "get",
    path: "/api/v1/runs/{id}/slice/{format}",
    scope: "read",
    summary: "That slice as graphml, gexf or mermaid.",
    query: SliceQuery,
    gives: ["application/octet-stream"],
    handler: (service, caller) => async (req, res) => {
      const format = SliceFormat.safeParse(req.params.format).data;
      if (!format) throw new HttpError(404, `A slice is exported as one of ${SliceFormat.options.join(", ")}.`);
      const json = await service.ask(`${req.params.id}`, { ask: "slice", query: parseQuery(SliceQuery, req.query) });
      const text = exportSlice(JSON.parse(new TextDecoder().decode(json)), format);
      const { traceIds } = await service.store.resolveRun(`${req.params.id}`);
      await service.logAccess(caller, "export.slice", { format, traceIds });
      res.attachment(`slice.${format}`).type("application/octet-stream").send(text);
    },
  },
  jsonRoute({
    name: "getBrief",
    method: "get",
    path: "/api/v1/runs/{id}/brief",
    scope: "read",
    summary: "A failed run as numbered steps with the suspects in full, for a language model to judge.",
    gives: Brief,
    answer: ({ service, params }) => service.ask(params.id, { ask: "brief" }),
  }),
  jsonRoute({
    name: "getEvent",
    method: "get",
    path: "/api/v1/runs/{id}/events/{event}",
    scope: "read",
    summary: "One event, with its payloads and records.",
    gives: EventDetail,
    answer: ({ service, params }) => service.ask(params.id, { ask: "event", event: params.event }),
  }),
  ...WINDOW_ROUTES,
  jsonRoute({
    name: "getState",
    method: "get",
    path: "/api/v1/runs/{id}/state",
    scope: "read",
    summary: "Where a run stands now: its goal, waits, budget, leases and effects.",
    gives: RunState,
    answer: ({ service, params }) => service.ask(params.id, { ask: "state", nowMs: Date.now() }),
  }),
  ...EXPORT_ROUTES,
  ...ANNOTATION_ROUTES,
  ...ACCESS_ROUTES,
  ...AUDIT_ROUTES,
  ...PRIVACY_ROUTES,
  MCP_ROUTE,
  ...COMPARING_ROUTES,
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
  jsonRoute({
    name: "getOpenApi",
    method: "get",
    path: "/api/v1/openapi.json",
    scope: "read",
    summary: "This description.",
    gives: z.record(z.string(), z.unknown()),
    answer: async () => describeApi(ROUTES),
  }),
  jsonRoute({
    name: "checkAlive",
    method: "get",
    path: "/healthz",
    scope: "public",
    role: "any",
    summary: "The process is alive.",
    gives: Health,
    answer: async () => ({ status: "ok" as const }),
  }),
  jsonRoute({
    name: "checkReady",
    method: "get",
    path: "/readyz",
    scope: "public",
    role: "any",
    summary: "This process can do the work of its roles: the store takes a write, and Kafka answers.",
    gives: Health,
    async answer({ service }) {
      await service.checkReady().catch((err: Error) => {
        service.log.warn({ err }, "Not ready.");
        throw new HttpError(503, "Not ready. The server's log says why.");
      });
      return { status: "ok" as const };
    },
  }),
  {
    name: "getMetrics",
    method: "get",
    path: "/metrics",
    scope: "public",
    role: "any",
    summary: "Prometheus metrics.",
    gives: ["text/plain"],
    handler:
      ({ metrics: { registry } }) =>
      async (_req, res) => {
        res.type(registry.contentType).send(await registry.metrics());
      },
  },
];
