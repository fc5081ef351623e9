import { canonicalJson } from "@headwater/model";
import { append, groupBy } from "../collections.ts";
import type { ToolCall } from "../dialects/messages.ts";
import { type Event, eventInside } from "../events/event.ts";
import { inferredLink, type Link, protocolLink } from "../graph/link.ts";

interface Request {
  model: Event;
  call: ToolCall;
  tool?: Event;
}

/** How many unanswered calls of one name or id are looked through for the best match. */
const LOOK_BACK = 256;

/**
 * Pairs each call that a model asked for with the span that ran it. A call that no span ran becomes an event
 * of its own, placed after the model call.
 */
export function pairToolCalls(events: Event[], links: Link[]): Event[] {
  const requests = new Map<Event, Request[]>();
  for (const model of events) {
    if (model.kind !== "model") continue;
    for (const call of model.reply?.calls ?? []) append(requests, model, { model, call });
  }
  const pair = (request: Request, tool: Event, link: Link): void => {
    request.tool = tool;
    tool.requestedBy = request.model;
    tool.callId ??= request.call.id;
    tool.input ??= request.call.arguments;
    tool.actor ??= request.model.actor;
    links.push(link);
  };

  // An id that occurs once needs no clock, so it survives skew.
  const requestsById = groupBy([...requests.values()].flat(), (request) => request.call.id);
  const tools = events.filter((event) => event.kind === "tool");
  for (const [id, [tool, ...twins]] of groupBy(tools, (event) => event.callId)) {
    const [request, ...others] = requestsById.get(id) ?? [];
    if (id && request && twins.length + others.length === 0) {
      pair(request, tool, protocolLink(request.model, tool, "requested"));
    }
  }

  const open = new Map<string, Request[]>();
  const lastModel = new Map<Event | undefined, Event>();
  for (const event of events) {
    if (event.kind === "model") lastModel.set(event.thread, event);
    // Reversed, so that the end of a list holds the first call of the latest model call.
    for (const request of requests.get(event)?.toReversed() ?? []) {
      append(open, `name ${request.call.name}`, request);
      if (request.call.id) append(open, `id ${request.call.id}`, request);
    }
    if (event.kind !== "tool" || event.requestedBy) continue;
    const byId = nearestOpen(open.get(`id ${event.callId}`), event);
    const request = byId ?? nearestOpen(open.get(`name ${event.name}`), event);
    const model = lastModel.get(event.thread);
    if (request) {
      const link = byId
        ? protocolLink(request.model, event, "requested")
        : inferredLink(request.model, event, "requested", 0.9);
      pair(request, event, link);
    } else if (model && !model.reply && /tool|function/i.test(model.finishReason ?? "")) {
      event.requestedBy = model;
      links.push(inferredLink(model, event, "requested", 0.6));
    }
  }

  return events.flatMap((event) => {
    const unrun = (requests.get(event) ?? []).flatMap((request, place) => {
      if (request.tool) return [];
      const tool = toolInside(event, `call${place}`, event.end, request.call);
      pair(request, tool, protocolLink(event, tool, "requested"));
      return tool;
    });
    return [event, ...unrun];
  });
}

export function toolInside(host: Event, suffix: string, at: bigint, call: ToolCall): Event {
  return eventInside(host, suffix, at, {
    kind: "tool",
    name: call.name,
    status: "unknown",
    callId: call.id,
    input: call.arguments,
  });
}

function nearestOpen(requests: Request[] | undefined, tool: Event): Request | undefined {
  while (requests?.at(-1)?.tool) requests.pop();
  const candidates = requests?.slice(-LOOK_BACK).filter((request) => !request.tool) ?? [];
  if (candidates.length <= 1) return candidates[0];
  const input = canonicalJson(tool.input);
  const named = candidates.filter((request) => request.call.name === tool.name);
  return (
    named.findLast((request) => canonicalJson(request.call.arguments) === input) ?? named.at(-1) ?? candidates.at(-1)
  );
}
