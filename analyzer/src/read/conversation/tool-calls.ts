import { append, groupBy, isObject, type Json, sameJson } from "@headwater/model";
import type { ToolCall, ToolResult } from "../dialects/messages.ts";
import { type Event, eventInside } from "../event.ts";
import { inferredLink, type Link, protocolLink } from "../link.ts";
import { leavesOf } from "../payloads.ts";

interface Request {
  model: Event;
  call: ToolCall;
  /** Among the calls of that reply. */
  place: number;
  tool?: Event;
}

/** How many unanswered calls of one name or id are looked through for the best match. */
const LOOK_BACK = 256;

/**
 * Pairs each call that a model asked for with the span that ran it. A call that no span ran becomes an event
 * of its own, placed after the model call.
 */
export function pairToolCalls(events: Event[], links: Link[]): Event[] {
  const requests: Request[] = [];
  for (const model of events) {
    if (model.kind !== "model" || !model.reply) continue;
    model.reply.calls.forEach((call, place) => void requests.push({ model, call, place, tool: undefined }));
  }
  const pair = (request: Request, tool: Event, link: Link): void => {
    request.tool = tool;
    tool.requestedBy = request.model;
    tool.callId ??= request.call.id;
    if (tool.input === undefined || isRetelling(tool.input, request.call.arguments))
      tool.input = request.call.arguments;
    // The provider ran this tool itself, so the reply holds its result too.
    const result = request.model.reply?.results.find(({ id }) => id === request.call.id);
    if (result) giveResult(tool, result);
    tool.actor ??= request.model.actor;
    links.push(link);
  };

  // An id that occurs once needs no clock, so it survives skew.
  const tools = events.filter((event) => event.kind === "tool");
  const requestsById = onlyOnes(requests, (request) => request.call.id);
  for (const [id, tool] of onlyOnes(tools, (event) => event.callId)) {
    const request = requestsById.get(id);
    if (tool && request) pair(request, tool, protocolLink(request.model, tool, "requested"));
  }
  if (requests.every(({ tool }) => tool) && tools.every(({ requestedBy }) => requestedBy)) return events;

  const requestsOf = groupBy(requests, ({ model }) => model);
  const open = new Map<string, Request[]>();
  const lastModel = new Map<Event | undefined, Event>();
  for (const event of events) {
    if (event.kind === "model" && !event.embeds) lastModel.set(event.thread, event);
    // Reversed, so that the end of a list holds the first call of the latest model call.
    for (const request of requestsOf.get(event)?.toReversed() ?? []) {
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
    } else if (model && mayHaveAsked(model, event)) {
      event.requestedBy = model;
      links.push(inferredLink(model, event, "requested", 0.6));
    }
  }

  const all: Event[] = [];
  for (const event of events) {
    all.push(event);
    for (const request of requestsOf.get(event) ?? []) {
      if (request.tool) continue;
      const tool = toolInside(event, `call${request.place}`, event.end, request.call);
      pair(request, tool, protocolLink(event, tool, "requested"));
      all.push(tool);
    }
  }
  return all;
}

/** By id: the one that has it, or undefined if several have. */
function onlyOnes<T>(values: T[], idOf: (value: T) => string | undefined): Map<string, T | undefined> {
  const byId = new Map<string, T | undefined>();
  for (const value of values) {
    const id = idOf(value);
    if (id) byId.set(id, byId.has(id) ? undefined : value);
  }
  return byId;
}

function mayHaveAsked({ reply, finishReason }: Event, tool: Event): boolean {
  // Only a model gives a call an id.
  if (!reply) return tool.callId !== undefined || /tool|function/i.test(finishReason ?? "");
  // Some agents ask in words or in code: `Action: search`, `search(query)`.
  const asks = [`${tool.name}(`, `Action: ${tool.name}`, `"${tool.name}"`, `<${tool.name}>`];
  return reply.calls.length === 0 && asks.some((words) => reply.text.includes(words));
}

/** Whether a span holds the model's arguments in a worse form: wrapped, or as Python prints them. */
function isRetelling(input: Json | undefined, asked: Json | undefined): boolean {
  if (!isObject(asked) || Object.keys(asked).length === 0) return false;
  if (typeof input === "string") return leavesOf(asked).every(({ value }) => input.includes(`${value}`));
  return isObject(input) && "input" in input && sameJson(input, { input: asked });
}

export function giveResult(tool: Event, { output, failed }: ToolResult): void {
  tool.output ??= output;
  if (tool.status === "unknown" || failed) tool.status = failed ? "error" : "ok";
  // A paused call that was answered without being run again may have been done elsewhere, or refused.
  else if (tool.status === "waiting") tool.status = "unknown";
}

/** Links a person's approval to the call whose id it names. */
export function linkApprovals(events: Event[], links: Link[]): void {
  const approvals = groupBy(
    events.filter(({ callId, details }) => callId && details?.approval?.decision === "approved"),
    (event) => event.callId,
  );
  if (approvals.size === 0) return;
  for (const tool of events) {
    const approval = tool.kind === "tool" && approvals.get(tool.callId)?.shift();
    if (approval) links.push(protocolLink(approval, tool, "authority"));
  }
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
  const named = candidates.filter((request) => request.call.name === tool.name);
  return (
    named.findLast(({ call }) => sameJson(call.arguments, tool.input)) ??
    named.findLast(({ call }) => isRetelling(tool.input, call.arguments)) ??
    named.at(-1) ??
    candidates.at(-1)
  );
}
