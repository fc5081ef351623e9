import { exportSlice } from "@headwater/analyzer/export";
import {
  Brief,
  EventDetail,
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
import { HttpError } from "../problem.ts";
import { parseQuery } from "../query.ts";
import { jsonRoute, type Route } from "../route.ts";

export const RUN_ROUTES: Route[] = [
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
  jsonRoute({
    name: "getState",
    method: "get",
    path: "/api/v1/runs/{id}/state",
    scope: "read",
    summary: "Where a run stands now: its goal, waits, budget, leases and effects.",
    gives: RunState,
    answer: ({ service, params }) => service.ask(params.id, { ask: "state", nowMs: Date.now() }),
  }),
];
