import { parse } from "node:querystring";
import {
  Conversation,
  ConversationQuery,
  DriftQuery,
  DriftWindow,
  EventPage,
  EventPageQuery,
  GraphQuery,
  GraphWindow,
  ListPage,
  ListQuery,
  Opening,
  SliceQuery,
  SliceSummary,
  Timeline,
  TimelineQuery,
  Why,
} from "@headwater/model";
import { z } from "zod";
import { parseQuery } from "./query.ts";
import { jsonRoute, type Route } from "./route.ts";

/** Shaped for the UI, and free to change with it. */
export const WINDOW_ROUTES: Route[] = [
  jsonRoute({
    name: "getOpening",
    method: "get",
    path: "/api/ui/runs/{id}/opening",
    summary: "A run's report, abridged if the run is large.",
    gives: Opening,
    answer: ({ service, params }) => service.ask(params.id, { ask: "opening" }),
  }),
  jsonRoute({
    name: "getEventPage",
    method: "get",
    path: "/api/ui/runs/{id}/events",
    summary: "A page of a run's events.",
    query: EventPageQuery,
    gives: EventPage,
    answer({ service, params, query }) {
      const slice = query.slice ? parseQuery(SliceQuery, parse(query.slice.replace(/^\?/, ""))) : undefined;
      return service.ask(params.id, { ask: "eventPage", query, slice });
    },
  }),
  jsonRoute({
    name: "getListPage",
    method: "get",
    path: "/api/ui/runs/{id}/list",
    summary: "A page of one of the report's lists, and its true length.",
    query: ListQuery,
    gives: ListPage,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "listPage", query }),
  }),
  jsonRoute({
    name: "getSliceSummary",
    method: "get",
    path: "/api/ui/runs/{id}/slice",
    summary: "A slice's counts and gaps, without its events.",
    query: SliceQuery,
    gives: SliceSummary,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "sliceSummary", query }),
  }),
  jsonRoute({
    name: "getDriftWindow",
    method: "get",
    path: "/api/ui/runs/{id}/drift",
    summary: "A run's drift, with no more points than a chart can show.",
    query: DriftQuery,
    gives: DriftWindow,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "driftWindow", query }),
  }),
  jsonRoute({
    name: "getWhyWindow",
    method: "get",
    path: "/api/ui/runs/{id}/why",
    summary: "Why an event happened, with any very long part shortened.",
    query: z.strictObject({ event: z.string() }),
    gives: Why,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "whyWindow", event: query.event }),
  }),
  jsonRoute({
    name: "getGraphWindow",
    method: "get",
    path: "/api/ui/runs/{id}/graph",
    summary: "At most 300 rows of a run's graph, folded as asked, with one event's slice marked.",
    query: GraphQuery,
    gives: GraphWindow,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "graphWindow", query }),
  }),
  jsonRoute({
    name: "getTimeline",
    method: "get",
    path: "/api/ui/runs/{id}/timeline",
    summary: "A run's steps in lanes, on a time axis whose long waits are folded.",
    query: TimelineQuery,
    gives: Timeline,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "timeline", query }),
  }),
  jsonRoute({
    name: "getConversation",
    method: "get",
    path: "/api/ui/runs/{id}/conversation",
    summary: "Some of a run's steps in full text, with where each value came from and went.",
    query: ConversationQuery,
    gives: Conversation,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "conversation", query }),
  }),
];
