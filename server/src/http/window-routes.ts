import {
  Conversation,
  ConversationQuery,
  EventPage,
  EventPageQuery,
  GraphQuery,
  GraphWindow,
  Opening,
  Timeline,
  TimelineQuery,
} from "@headwater/model";
import { jsonRoute, type Route } from "./route.ts";

export const WINDOW_ROUTES: Route[] = [
  jsonRoute({
    name: "getOpening",
    method: "get",
    path: "/api/v1/runs/{id}/windows/opening",
    summary: "A run's report, abridged if the run is large.",
    gives: Opening,
    answer: ({ service, params }) => service.ask(params.id, { ask: "opening" }),
  }),
  jsonRoute({
    name: "getEventPage",
    method: "get",
    path: "/api/v1/runs/{id}/windows/events",
    summary: "A page of a run's events.",
    query: EventPageQuery,
    gives: EventPage,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "eventPage", query }),
  }),
  jsonRoute({
    name: "getGraphWindow",
    method: "get",
    path: "/api/v1/runs/{id}/windows/graph",
    summary: "At most 300 rows of a run's graph, folded as asked, with one event's slice marked.",
    query: GraphQuery,
    gives: GraphWindow,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "graphWindow", query }),
  }),
  jsonRoute({
    name: "getTimeline",
    method: "get",
    path: "/api/v1/runs/{id}/windows/timeline",
    summary: "A run's steps in lanes, on a time axis whose long waits are folded.",
    query: TimelineQuery,
    gives: Timeline,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "timeline", query }),
  }),
  jsonRoute({
    name: "getConversation",
    method: "get",
    path: "/api/v1/runs/{id}/windows/conversation",
    summary: "Some of a run's steps in full text, with where each value came from and went.",
    query: ConversationQuery,
    gives: Conversation,
    answer: ({ service, params, query }) => service.ask(params.id, { ask: "conversation", query }),
  }),
];
